package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/secret/internal/ascii"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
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
		end = fold.Skip(s, end, "word", "wd", "wort", "phrase", "code", "ord", "d", "orization", "entica", "ential", "key", "token",
			"secret", "val", "str")
		if c := peek(s, end); isLower(c) && c != 's' && !fold.At(s, end-6, "entica") {
			return
		}
	}
	f.named(at, false)
}

// vendor handles a service's name, which must start a word.
func (f *Finder) vendor(at, end int) {
	s := f.Text
	if ascii.StartsWord(s, at) || isUpper(s[at]) && isLower(s[at-1]) {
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
	if peek(s, n.start-1) == '\\' {
		n.start++ // the n of an escaped line break
	}
	if label := s[n.start:n.end]; label != f.label {
		f.label, f.labelKind = label, sensitive.GradeName(label)
	}
	n.kind = f.labelKind
	if peek(s, n.end) == '(' {
		f.call(n)
		return
	}
	if vendor && peek(s, n.start-1) == '/' && peek(s, n.end) == '/' {
		f.inAddress(n)
		return
	}
	n.kind = f.kindInPlace(n)
	if vendor && n.kind == sensitive.Unrelated && onlyVariants(s[fold.Skip(s, at+1, "_access", "_app", "_consumer", "_private"):n.end]) {
		n.kind = sensitive.Hinted
	} else if vendor && n.kind >= sensitive.Hinted && sensitive.GradeName(fold.LastWord(s[n.start:n.end])) >= sensitive.Hinted {
		n.kind = max(n.kind, sensitive.Token)
	}
	if n.kind >= sensitive.Hinted && !f.isArgument(n) && !f.assignment(n) && !f.pair(n) {
		f.search(n)
	}
}

// isArgument reports whether the name is a string that ends a list of arguments. It is then
// itself a value, and what follows is the call's result: hmac(text, "secret") == "x".
func (f *Finder) isArgument(n name) bool {
	s := f.Text
	return peek(s, n.end+1) == ')' && isQuote(s[n.end]) && peek(s, n.start-1) == s[n.end] && fold.HasSuffix(s[:n.start-1], ",", ", ")
}

// kindInPlace corrects a name's kind by what stands around it.
func (f *Finder) kindInPlace(n name) sensitive.Grade {
	s := f.Text
	label := s[n.start:n.end]
	switch {
	case n.kind == sensitive.Hinted && !n.vendor && isFileName(s, n):
		return sensitive.Excluded // a manifest gives its digest
	case n.kind == sensitive.Excluded && fold.HasSuffix(label, "secret_id", "secret-id", "secretid") &&
		fold.Contains(window(s, n.start-maxGap, n.end+maxGap), "role_id", "role-id", "roleid"):
		return sensitive.Token // the password of a Vault AppRole
	case fold.HasSuffix(label, "amz-credential", "goog-credential") || fold.HasPrefix(label, "subjectfrom"):
		return sensitive.Excluded // who signed a URL, and whose a token is
	case label == "PASS" && fold.At(s, n.end, ": test"):
		return sensitive.Excluded // a test runner's verdict
	}
	return f.kindInProse(n)
}

func isFileName(s string, n name) bool {
	dot := strings.LastIndexByte(s[n.start:n.end], '.')
	if extension := s[n.start+dot+1 : n.end]; dot > 0 && isSuffix(extension) && sensitive.GradeName(extension) == sensitive.Unrelated {
		return sensitive.RoleOf(extension) != sensitive.Variant
	}
	return peek(s, n.start-1) == '/' && isAlnum(peek(s, n.start-2)) && isQuote(peek(s, n.end))
}

// kindInProse takes the word before "key" or "token" as its qualifier, as in "API key" and "page token".
func (f *Finder) kindInProse(n name) sensitive.Grade {
	s := f.Text
	if n.end-n.start == len("token") && fold.HasSuffix(s[:n.end], "page token", "next token", "continuation token", "csrf token") {
		return sensitive.Excluded
	}
	if n.end-n.start != len("key") || !fold.At(s, n.start-1, " key") {
		return n.kind
	}
	switch qualifier := fold.LastWord(window(s, n.start-16, n.start)); {
	case !isLetter(peek(s, n.start-2)):
	case sensitive.IsPublicWord(qualifier) && (!startsLine(s, n.start-len("public ")) || endsLine(s, n.end+1)):
		return sensitive.Excluded
	case sensitive.GradeKeyAfter(qualifier) >= sensitive.Token && !fold.HasPrefix(qualifier, "private"): // in code, that is a modifier
		return sensitive.Token
	}
	return n.kind
}

// mayHaveValue rules out most names in code and prose, before the cost of reading the name itself.
func (f *Finder) mayHaveValue(at, end int) bool {
	s := f.Text
	i := skipBlanks(s, end)
	c := peek(s, i)
	switch {
	case c == '=' || c == ':':
		// A short word or a member is a variable, unless it is a password.
		start := skipBlanks(s, fold.Skip(s, i+1, "="))
		stop := ascii.Alnum.End(s, start, minGenerated)
		if stop == start || stop-start == minGenerated {
			return true
		}
	case !isLetter(c) && c != ',' && c != ')' && c != '(' && c != '[' && c != '*' && c != ';' && c != '}':
		return true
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
	return c != ',' && c != '(' && (isUpper(s[at]) && isUpper(s[end-1]) || fold.Contains(s[at:end], "pass", "pw", "psw", "secret"))
}

// plainBytes is every byte but quotes, digits and the line feed.
var plainBytes = ascii.Set{^uint64(1<<'"' | 1<<'\'' | 0x3ff<<'0' | 1<<'\n'), ^uint64(1 << ('`' - 64)), ^uint64(0), ^uint64(0)}

// assigned grades the value of a name, reports it if it is a credential, and says whether that settles
// the name. Unless the syntax makes it certain that the text is the value itself, only a random one counts.
func (f *Finder) assigned(n name, l literal, certain bool) bool {
	if l.end-l.start < minChosen {
		return false
	}
	detector := genericCredential
	if scheme, _, ok := strings.Cut(window(f.Text, l.start, min(l.end, l.start+12)), " "); ok && isScheme(scheme) {
		l.start += len(scheme) + 1
		detector, n.kind, certain = authorizationHeader, sensitive.Token, false
	}
	value, label := f.textOf(l), f.Text[n.start:n.end]
	if ascii.IsEllipsis(f.Text, l.end) || strings.EqualFold(strings.TrimRight(value, "=:("), label) || isConcatenation(value) {
		return false
	}
	if found, isLogin := f.userAndPassword(label, l); isLogin {
		return found
	}
	severity := grade(value, n.kind, l.quoted, certain)
	namesService := n.vendor || fold.HasSuffix(label, "_api_key", "_api_token") && !fold.Contains(label, "test", "fake", "mock")
	if severity == verdict.Medium && namesService && len(value) >= 20 && n.kind >= sensitive.Token && all(value, isNameByte) && isTyped(value) {
		severity = verdict.High // the service's name does the work of a prefix
	}
	switch {
	case severity == 0:
		return false
	case f.isIdentifier(n, l), isKeyMaterial(n, label, value) && f.amongVectors(l):
		return true
	case len(label) > 24 && isDense(label):
		return false // not a name, but encoded data that happens to hold one
	case isKeyMaterial(n, label, value) && fold.HasSuffix(window(f.Text, l.start-16, l.start-1), "hex(", "hexlify(",
		"decodestring(") && all(value, isHex):
		severity = verdict.Medium // decoded on the spot, as tests of ciphers do
	case severity == verdict.High && isAWSSecret(value) && fold.HasSuffix(label, awsSecretNames[:]...):
		detector, severity = awsSecretKey, verdict.Critical
	case n.kind == sensitive.Password:
		detector = genericPassword
	case n.vendor:
		detector = providerKey
	}
	return f.report(detector, severity, l.start, l.end)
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
