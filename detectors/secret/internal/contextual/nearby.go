package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// minNearby is the shortest value that counts without syntax to tie it to a name.
const minNearby = 16

// search looks around a name that no syntax gives a value. Where such names crowd, only the first few get a search.
func (f *Finder) search(n name) {
	if n.kind < sensitive.SomeKey && !n.vendor || !f.searches.enter(n.end) {
		return
	}
	found := len(f.Matches)
	if !f.reversed(n) && !f.laterString(n) && !f.earlierString(n) {
		f.nearby(n)
	}
	if f.searches.rereads == 0 || len(f.Matches) > found {
		f.searches = stretch{end: n.end + maxGap}
	}
}

// nearby looks a few words past a name for a random value, as in a sentence, a
// log line or a table: "the Datadog key for staging is x".
func (f *Finder) nearby(n name) {
	s := f.Text
	if n.end < f.nearbyEnd || peek(s, n.start-1) == '/' {
		return
	}
	if n.kind == sensitive.Password && f.passwordInCell(n) {
		return
	}
	reach := 5
	if n.kind < sensitive.Token && !n.vendor {
		reach = 1
	}
	if reach == 1 && !fold.HasSuffix(s[:n.end], "key") || !mayBeNearby(window(s, n.end, n.end+2*maxGap), n.kind) {
		return
	}
	sentence := true
	for i, words := n.end, 0; words < reach; words++ {
		start := f.nextWord(n, i)
		end := skip(s, start, 1024, isTokenByte)
		isJoined := start == i || start == i+1 && s[i] == ':'
		if end == start || s[start] == '/' || isJoined {
			return
		}
		if end-start > 2*minNearby {
			f.nearbyEnd = end // short words are cheap to read again for a name among them
		}
		word, gap := strings.TrimRight(s[start:end], "."), s[i:start]
		if words == 0 && all(gap, isBlank) && isUUID(word) && !f.takesUUID(n) {
			return
		}
		afterIs := fold.At(s, i-3, " is")
		isSecondCell := words == 1 && !isBlank(s[n.end])
		introduced := n.vendor || sentence || isSecondCell || afterIs
		if (introduced || strings.ContainsAny(gap, ":=")) && isLoneKey(word, peek(s, end), n.vendor) {
			n.kind = min(n.kind, sensitive.Token)
			f.assigned(n, literal{start, start + len(word), end, true}, false)
			return
		}
		if sentence && afterIs && n.kind == sensitive.Password {
			l, ok := f.literal(skipBlanks(s, fold.Skip(s, i, ":")))
			if ok && f.assigned(n, l, count(f.textOf(l), isDigit) > 0) {
				return
			}
		}
		if changesSubject(n, word, peek(s, end)) {
			return
		}
		sentence = sentence && (isFiller(word) || sensitive.GradeName(word) >= sensitive.Hinted)
		i = end
	}
}

// passwordInCell reads the cell after a name in a table's row.
func (f *Finder) passwordInCell(n name) bool {
	if !fold.At(f.Text, n.end, " | ") {
		return false
	}
	l, ok := f.literal(n.end + len(" | "))
	return ok && fold.At(f.Text, skipBlanks(f.Text, l.next), "|") && f.assigned(n, l, false)
}

// nextWord returns the start of the word after the one that ends at i, which may be the name.
func (f *Finder) nextWord(n name, i int) int {
	s := f.Text
	start := skip(s, fold.Skip(s, i, "**"), 8, isPunctuation)
	if i > n.end {
		return start
	}
	if dashed := fold.Skip(s, start, "- ", "-- ", "– ", "— "); dashed > start {
		return skip(s, dashed, 8, isPunctuation)
	}
	if peek(s, n.start-1) != ' ' {
		return start
	}
	if fold.At(s, i, ", ") {
		return i + len(", ")
	}
	if isLineEnd(peek(s, start)) && s[n.end-1] != '-' && isHeading(s, n.start) {
		return skip(s, start, 8, func(c byte) bool { return isSpace(c) || c == '`' }) // the value is below
	}
	return start
}

// takesUUID reports whether a UUID straight after the name is a credential. After most nouns it is that thing's id.
func (f *Finder) takesUUID(n name) bool {
	label := f.labelOf(n)
	return n.vendor || fold.HasSuffix(label, "token", "api_key", "apikey") || strings.HasSuffix(label, "KEY")
}

// isLoneKey reports whether a word, with the given byte behind it, is random and no name of a field or a function.
func isLoneKey(word string, next byte, afterVendor bool) bool {
	if next == ':' || next == '(' || isTokenByte(next) {
		return false
	}
	return (afterVendor || count(word, isDigit) > 0) && isClearlyRandom(word)
}

// changesSubject reports whether what follows a word is no longer the name's credential.
func changesSubject(n name, word string, next byte) bool {
	switch {
	case sensitive.GradeName(word) == sensitive.Excluded, sensitive.IsPublicWord(word):
		return true
	case n.kind == sensitive.Hinted && sensitive.GradeKeyAfter(word) == sensitive.Excluded:
		return true
	}
	return word == "secure" && next == ':' // how CI services mark an encrypted value
}

// mayBeNearby rules out, in a few steps, a text with no word long enough to be a key.
func mayBeNearby(text string, k sensitive.Grade) bool {
	for end := minNearby; end <= len(text); {
		start := skipBack(text, end, minNearby, isTokenByte)
		if end-start == minNearby {
			return true
		}
		end = start + minNearby
	}
	return k == sensitive.Password && contains(window(text, 0, maxGap), " is", " IS")
}

// isHeading reports whether only a few words come before i on its line.
func isHeading(s string, i int) bool {
	return isLineStart(s, skipBack(s, i, 32, func(c byte) bool { return c != '\n' }))
}

func isPunctuation(c byte) bool {
	switch c {
	case ' ', '\t', '"', '\'', '`', ':', '=', '|', '(', ')', '[', ']', '{', '>':
		return true
	}
	return false
}

// laterString looks along the line for a random string that no other name claims, as in
// token = env("X") || "x", expect(token).toBe("x") and let(:token) { "x" }.
func (f *Finder) laterString(n name) bool {
	s := f.Text
	if isBlank(peek(s, n.end)) && isLetter(peek(s, n.end+1)) {
		return false
	}
	inValue := isTokenByte
	if n.kind == sensitive.Password {
		inValue = func(c byte) bool { return c > ' ' && !isQuote(c) }
	}
	anotherField, tries := false, 0
	for i, limit := n.end, min(len(s), n.end+maxGap); i < limit && tries < 3; i++ {
		switch c := s[i]; c {
		case '\n', ';', '^':
			return false
		case ',', '{', '&', '<':
			anotherField = true
		case ' ':
			anotherField = anotherField || isQuote(s[i-1]) && isLetter(peek(s, i+1))
		case ':', '=':
			if anotherField && !fold.HasSuffix(s[:i], "type", "default") {
				return false
			}
		case ')':
			if fold.At(s, i, ") values") {
				return false // a column, whose value may be any in the row
			}
		case '"', '\'', '`':
			end := skip(s, i+1, 256, inValue)
			isKey := peek(s, end+1) == ':' || s[i-1] == '['
			closes := isAlnum(s[i-1]) && isAlnum(peek(s, i-2))
			if end-i <= minChosen || peek(s, end) != c || isKey || closes {
				continue
			}
			if tries++; f.claimsString(n, literal{i + 1, end, end + 1, true}) {
				return true
			}
		}
	}
	return false
}

// claimsString grades a string further along the name's line.
func (f *Finder) claimsString(n name, l literal) bool {
	between, value := f.Text[n.end:l.start-1], f.textOf(l)
	isPassword := n.kind == sensitive.Password
	mayBeChosen := isPassword && isAlnum(value[0])
	isCompared := n.kind >= sensitive.Token && fold.HasSuffix(between, " { ", "equal(", "equalto(", ").tobe(", " eq(")
	if !mayBeChosen && !isCompared && !isClearlyRandom(value) {
		return false
	}
	// These calls take nothing but the value itself.
	given := isPassword && fold.HasSuffix(between, ").type(", ").fill(", "keys(", ").setvalue(", " { ", "equal(",
		"equalto(", ").tobe(", "thenreturn(", `" with `, " eq(", " eq ", "default=", ", default: ")
	return (given || sensitive.GradeName(fold.LastWord(between)) != sensitive.Excluded) && f.assigned(n, l, given)
}

// earlierString looks back along the line from a name in a comment or after a pipe:
// connect("x") # API key, echo "x" | gh secret set TOKEN.
func (f *Finder) earlierString(n name) bool {
	s := f.Text
	if peek(s, n.start-1) != ' ' || !isLineEnd(peek(s, n.end)) || n.kind < sensitive.Token {
		return false
	}
	end := skipBack(s, n.start, 48, func(c byte) bool { return !isQuote(c) && c != '\n' }) - 1
	if !isQuote(peek(s, end)) || !contains(s[end:n.start], "# ", "// ", "| ") {
		return false
	}
	isSentence := !contains(s[end:n.start], "| ") && len(strings.Fields(s[end:n.start])) > 4
	if isSentence {
		return false // a caption is a few words
	}
	start := skipBack(s, end, 256, isTokenByte)
	ownName := fold.LastWord(window(s, start-24, start))
	if peek(s, start-1) != s[end] || sensitive.GradeName(ownName) == sensitive.Excluded {
		return false
	}
	return isClearlyRandom(s[start:end]) && f.assigned(n, literal{start, end, end + 1, true}, false)
}

// isFiller reports whether the word may stand between a credential's name and the credential in a sentence.
func isFiller(word string) bool {
	var buffer fold.Buffer
	switch string(buffer.Of(word)) {
	case "a", "are", "as", "be", "for", "here", "is", "my", "new", "now", "of", "our", "set", "the", "this",
		"to", "use", "using", "was", "with", "your":
		return true
	}
	return false
}
