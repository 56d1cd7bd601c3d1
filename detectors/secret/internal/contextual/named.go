package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// A name is the identifier at [start, end) that an anchor is part of.
type name struct {
	start, end int
	kind       sensitive.Grade
	// vendor is set if the name holds a service's name.
	vendor bool
}

// stem handles an anchor that may begin a credential's noun. This is the hot
// path: most hits are inside words like author and keyboard, and end here.
func (f *Finder) stem(at, end int) {
	s := f.Text
	if isLower(peek(s, end)) {
		end = fold.Skip(s, end, "word", "wd", "wort", "phrase", "code", "ord", "d", "orization", "entica", "ential",
			"key", "token", "secret", "val", "str")
		if c := peek(s, end); isLower(c) && c != 's' && !fold.At(s, end-len("entica"), "entica") {
			return
		}
	}
	if peek(s, end) == '-' {
		f.joinedByDash(at, end)
	}
	f.named(at, false)
}

// joinedByDash reads a value that only a dash parts from a service's name and
// the noun at [at, end), as in ACME_KEY-x and datadog-token-x.
func (f *Finder) joinedByDash(at, end int) {
	s := f.Text
	if !fold.HasPrefix(s[at:end], "key", "token", "secret") || !fold.HasSuffix(s[:at], "-", "_", " ") {
		return
	}
	n := name{start: nameBytes.Start(s, at, sensitive.MaxName), end: end}
	n.vendor = at < f.nameEnd && f.nameHasVendor
	n.kind = sensitive.GradeName(f.labelOf(n))
	isLoud := isUpper(s[end-1])
	isQualified := n.start < at && n.kind >= sensitive.Token
	isAnnounced := isLoud || n.vendor || isQualified
	if !isAnnounced || n.kind < sensitive.Hinted {
		return
	}
	l, ok := f.bare(end + 1)
	if !ok || !isClearlyRandom(f.textOf(l)) {
		return
	}
	// Resources are named so too, with a UUID or a few random characters among words.
	mayBeResource := !isLoud && !n.vendor && s[at-1] == '-'
	if !mayBeResource || all(f.textOf(l), isAlnum) {
		n.kind = sensitive.SomeKey
		f.assigned(n, l, false)
	}
}

// vendor handles a service's name, which must start a word or a Java property.
func (f *Finder) vendor(at, end int) {
	s := f.Text
	startsHump := isUpper(s[at]) && isLower(peek(s, at-1))
	if startsHump || ascii.StartsWord(s, at) || strings.HasSuffix(s[:at], "-D") {
		f.named(end-1, true)
	}
}

// named looks for the value that belongs to the name around at.
func (f *Finder) named(at int, vendor bool) {
	// A service's name may end after a stem inside it, as in rapidapi.
	if at < f.nameEnd && (!vendor || f.nameHasVendor) {
		return
	}
	s := f.Text
	n := name{end: nameBytes.End(s, at, sensitive.MaxName), vendor: vendor}
	f.nameEnd, f.nameHasVendor = n.end, vendor
	if !f.mayHaveValue(at, n.end) {
		return
	}
	n.start = nameBytes.Start(s, at, sensitive.MaxName)
	if n.end-n.start >= sensitive.MaxName {
		return
	}
	n.start = min(skipLeadIn(s, n), at)
	if label := f.labelOf(n); label != f.label {
		f.label, f.labelKind = label, sensitive.GradeName(label)
	}
	n.kind = f.labelKind
	if peek(s, n.end) == '(' {
		f.call(n)
		return
	}
	if vendor && peek(s, n.start-1) == '/' && peek(s, n.end) == '/' {
		return // a host, whose address the rule for URLs reads
	}
	n.kind = f.kindInPlace(n)
	if vendor {
		n.kind = f.kindAfterVendor(n, at+1)
	}
	if n.kind < sensitive.Hinted || f.isArgument(n) {
		return
	}
	if !f.assignment(n) && !f.pair(n) && !f.nextStep(n) {
		f.search(n)
	}
}

func (f *Finder) labelOf(n name) string { return f.Text[n.start:n.end] }

// skipLeadIn returns the start of a name behind the end of an escape, or behind the -D of a Java property.
func skipLeadIn(s string, n name) int {
	switch before := peek(s, n.start-1); {
	case before == '\\':
		return fold.Skip(s, n.start, "u0022", "u0027", "x22", "x27", "n", "r", "t")
	case before == '%':
		return fold.Skip(s, n.start, "22")
	case strings.HasPrefix(s[n.start:], "-D") && peek(s, n.end) == '=':
		return n.start + len("-D")
	}
	return n.start
}

// kindAfterVendor raises the kind of a name in which a service's name ends at i.
func (f *Finder) kindAfterVendor(n name, i int) sensitive.Grade {
	s := f.Text
	switch {
	case n.kind == sensitive.Unrelated:
		// A product may be named after its maker, as sonarqube and influxdb are.
		i = skip(s, i, len("leankit"), isLower)
		i = fold.Skip(s, i, "_access", "_app", "_consumer", "_private")
		if onlyVariants(s[i:n.end]) {
			return sensitive.Hinted
		}
	case n.kind >= sensitive.Hinted && sensitive.GradeName(fold.LastWord(f.labelOf(n))) >= sensitive.Hinted:
		return max(n.kind, sensitive.Token)
	}
	return n.kind
}

// isArgument reports whether the name is a string that ends a list of arguments. It is then
// itself a value, and what follows is the call's result: hmac(text, "secret") == "x".
func (f *Finder) isArgument(n name) bool {
	s := f.Text
	isString := isQuote(peek(s, n.end)) && peek(s, n.start-1) == s[n.end]
	return isString && peek(s, n.end+1) == ')' && fold.HasSuffix(s[:n.start-1], ",", ", ")
}

// kindInPlace corrects a name's kind by what stands around it.
func (f *Finder) kindInPlace(n name) sensitive.Grade {
	s, label := f.Text, f.labelOf(n)
	switch {
	case n.kind == sensitive.Hinted && !n.vendor && isFileName(s, n):
		return sensitive.Excluded // a manifest gives its digest
	case n.kind == sensitive.Excluded && fold.HasSuffix(label, "secret_id", "secret-id", "secretid") &&
		fold.Contains(window(s, n.start-maxGap, n.end+maxGap), "role_id", "role-id", "roleid"):
		return sensitive.Token // the password of a Vault AppRole
	case fold.HasSuffix(label, "amz-credential", "goog-credential") || fold.HasPrefix(label, "subjectfrom"):
		return sensitive.Excluded // who signed a URL, and whose a token is
	case n.kind == sensitive.Hinted && strings.Index(label, "KEY") > 0 && all(label, isUpper):
		return sensitive.SomeKey // capitals cannot set ACME off from KEY
	case n.kind == sensitive.Unrelated && mayDeriveKeys(label):
		return sensitive.Hinted
	case label == "PASS" && fold.At(s, n.end, ": test"):
		return sensitive.Excluded // a test runner's verdict
	}
	return f.kindInProse(n)
}

// mayDeriveKeys is true of a seed that is not said to be a simulation's.
func mayDeriveKeys(label string) bool {
	return strings.EqualFold(fold.LastWord(label), "seed") && !fold.Contains(label, "rand", "rng", "hash", "fuzz")
}

func isFileName(s string, n name) bool {
	dot := strings.LastIndexByte(s[n.start:n.end], '.')
	extension := s[n.start+dot+1 : n.end]
	if dot > 0 && isSuffix(extension) && sensitive.GradeName(extension) == sensitive.Unrelated {
		return sensitive.RoleOf(extension) != sensitive.Variant
	}
	return peek(s, n.start-1) == '/' && isAlnum(peek(s, n.start-2)) && isQuote(peek(s, n.end))
}

// kindInProse takes the word before "key" or "token" as its qualifier, as in "API key" and "page token".
func (f *Finder) kindInProse(n name) sensitive.Grade {
	s, length := f.Text, n.end-n.start
	if length == len("token") &&
		fold.HasSuffix(s[:n.end], "page token", "next token", "continuation token", "csrf token") {
		return sensitive.Excluded
	}
	if length != len("key") || !fold.At(s, n.start-1, " key") || !isLetter(peek(s, n.start-2)) {
		return n.kind
	}
	qualifier := fold.LastWord(window(s, n.start-16, n.start))
	// In code, "public" and "private" are modifiers.
	if sensitive.IsPublicWord(qualifier) && (!startsLine(s, n.start-len("public ")) || endsLine(s, n.end+1)) {
		return sensitive.Excluded
	}
	switch kind := sensitive.GradeKeyAfter(qualifier); {
	case fold.HasPrefix(qualifier, "private") && startsLine(s, n.start-len("private ")):
		return n.kind
	case kind >= sensitive.Token:
		return sensitive.Token
	case kind == sensitive.SomeKey && isLabelled(s, n, qualifier):
		return kind
	}
	return n.kind
}

// isLabelled reports whether the qualifier and "key" are the caption of what follows, as in "Acme key - x".
func isLabelled(s string, n name, qualifier string) bool {
	if fold.HasPrefix(s[n.end:], " =", " :", "=") || !fold.HasPrefix(s[n.end:], " ", ":") {
		return false // a declaration, whose type is no qualifier
	}
	// In a sentence, a digest or a UUID after "key" only says which key is meant.
	next := s[n.end+1 : skip(s, n.end+1, maxGap, isAlnum)]
	isOpaque := len(next) >= minTypedKey && !all(next, isHex)
	return isOpaque || s[n.start:n.end] == "KEY" || startsLine(s, n.start-1-len(qualifier))
}

// mayHaveValue rules out most names in code and prose, before the cost of reading the name itself.
func (f *Finder) mayHaveValue(at, end int) bool {
	s := f.Text
	i := skipBlanks(s, end)
	c := peek(s, i)
	switch c {
	case '=', ':':
		// A short word or a member is a variable, unless it is a password.
		start := skipBlanks(s, fold.Skip(s, i+1, "="))
		stop := ascii.Alnum.End(s, start, minGenerated)
		if stop == start || stop-start == minGenerated {
			return true
		}
	case ',', ')', '(', '[', '*', ';', '}':
	default:
		if !isLetter(c) {
			return true
		}
	}
	// Every other value has a quote or a digit, and is on this line.
	limit := min(i+2*maxGap, len(s))
	f.plainEnd = min(max(f.plainEnd, i), limit)
	f.plainEnd = plainBytes.End(s, f.plainEnd, limit-f.plainEnd)
	if f.plainEnd < limit && s[f.plainEnd] != '\n' || fold.HasSuffix(s[i:f.plainEnd], "(", "=", "=\r", "(\r") {
		return true
	}
	if c == ')' || c == ';' || fold.At(s, i, "())") {
		return contains(window(s, at-32, at), `"`, "'")
	}
	if c == ',' || c == '(' {
		return false
	}
	return isUpper(s[at]) && isUpper(s[end-1]) || fold.Contains(s[at:end], "pass", "pw", "psw", "secret")
}

// plainBytes is every byte but quotes, digits and the line feed.
var plainBytes = ascii.Set{
	^uint64(1<<'"' | 1<<'\'' | 0x3ff<<'0' | 1<<'\n'), ^uint64(1 << ('`' - 64)), ^uint64(0), ^uint64(0),
}

// onlyVariants reports whether the end of a name leaves its meaning alone.
func onlyVariants(tail string) bool {
	for rest, word := fold.CutLastWord(tail); word != ""; rest, word = fold.CutLastWord(rest) {
		if sensitive.RoleOf(word) != sensitive.Variant {
			return false
		}
	}
	return true
}
