package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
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
	if n.kind < sensitive.Token && !n.vendor || n.end < f.nearbyEnd {
		return
	}
	if peek(s, n.start-1) == '/' {
		if peek(s, n.end) == '/' && fold.HasSuffix(s[n.start:n.end], "key") {
			f.inURL(n, n.end+1)
		}
		return
	}
	if !mayBeNearby(window(s, n.end, n.end+2*maxGap), n.kind) {
		return
	}
	sentence := true
	for i, words := n.end, 0; words < 5; words++ {
		start := skip(s, fold.Skip(s, i, "**"), 8, isPunctuation)
		if words == 0 && fold.At(s, i, ", ") && fold.At(s, n.start-1, " ") {
			start = i + len(", ")
		}
		if words == 0 && isLineEnd(peek(s, start)) && peek(s, n.start-1) == ' ' && s[n.end-1] != '-' && isHeading(s, n.start) {
			start = skip(s, start, 8, func(c byte) bool { return isSpace(c) || c == '`' }) // a heading, with the value below
		}
		end := skip(s, start, 1024, isTokenByte)
		if end == start || s[start] == '/' || start == i || start == i+1 && s[i] == ':' {
			return
		}
		if end-start > 2*minNearby {
			f.nearbyEnd = end // short words are cheap to read again for a name among them
		}
		word := strings.TrimRight(s[start:end], ".")
		introduced := n.vendor || sentence || words == 1 && !isBlank(s[n.end]) || contains(s[i:start], ":", "=") || fold.At(s, i-3, " is")
		if !n.vendor && words == 0 && all(s[i:start], isBlank) && isUUID(word) && !fold.HasSuffix(s[n.start:n.end], "token") {
			return // a UUID straight after a noun is that thing's id
		}
		if introduced && peek(s, end) != ':' && len(word) >= minNearby && (n.vendor || count(word, isDigit) > 0) &&
			!isTokenByte(peek(s, end)) && peek(s, end) != '(' &&
			grade(word, sensitive.Hinted, true, false) == verdict.High {
			n.kind = min(n.kind, sensitive.Token)
			f.assigned(n, literal{start, start + len(word), end, true}, false)
			return
		}
		if sentence && n.kind == sensitive.Password && fold.At(s, i-3, " is") {
			l, ok := f.literal(skipBlanks(s, fold.Skip(s, i, ":")))
			if ok && f.assigned(n, l, count(f.textOf(l), isDigit) > 0) {
				return
			}
		}
		if sensitive.GradeName(word) == sensitive.Excluded || sensitive.IsPublicWord(word) || n.kind == sensitive.Hinted && sensitive.GradeKeyAfter(word) == sensitive.Excluded ||
			word == "secure" && peek(s, end) == ':' { // how CI services mark an encrypted value
			return
		}
		sentence = sentence && isFiller(word)
		i = end
	}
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
	anotherField, tries := false, 0
	for i, limit := n.end, min(len(s), n.end+maxGap); i < limit && s[i] != '\n' && s[i] != ';' && tries < 3; i++ {
		switch c := s[i]; {
		case c == ',' || c == '{' || c == '&' || c == '<' || c == ' ' && isQuote(s[i-1]) && isLetter(peek(s, i+1)):
			anotherField = true
		case (c == ':' || c == '=') && anotherField && !fold.HasSuffix(s[:i], "type", "default"):
			return false
		case c == ')' && fold.At(s, i, ") values"):
			return false // a column, whose value may be any in the row
		case isQuote(c):
			end := skip(s, i+1, 256, func(b byte) bool { return isTokenByte(b) || n.kind == sensitive.Password && b > ' ' && !isQuote(b) })
			if end-i <= minChosen || peek(s, end) != c || peek(s, end+1) == ':' || s[i-1] == '[' {
				continue
			}
			tries++
			// These calls take nothing but the value itself.
			given := n.kind == sensitive.Password && fold.HasSuffix(s[n.end:i], ").type(", ").fill(", "keys(", ").setvalue(", " { ", "equal(", "equalto(",
				").tobe(", "thenreturn(", `" with `,
				" eq(", " eq ", "default=", ", default: ")
			if (n.kind == sensitive.Password && isAlnum(s[i+1]) || grade(s[i+1:end], sensitive.Hinted, true, false) == verdict.High) &&
				(given || sensitive.GradeName(fold.LastWord(s[n.end:i])) != sensitive.Excluded) && f.assigned(n, literal{i + 1, end, end + 1, true}, given) {
				return true
			}
		}
	}
	return false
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
	start := skipBack(s, end, 256, isTokenByte)
	return peek(s, start-1) == s[end] && sensitive.GradeName(fold.LastWord(window(s, start-24, start))) != sensitive.Excluded &&
		grade(s[start:end], sensitive.Hinted, true, false) == verdict.High && f.assigned(n, literal{start, end, end + 1, true}, false)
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
