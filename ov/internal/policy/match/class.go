package match

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Class is a ready-made kind of personal data.
type Class string

// The classes.
const (
	Email Class = "email"
	// Card is a payment card's number: a known issuer's prefix and length, and a right check digit.
	Card Class = "card"
	// SSN is a US social security number in a range that is issued.
	SSN Class = "ssn"
)

// Find returns the values of the class in text. field names the member that holds the text, if any does.
func (c Class) Find(field, text string) []Span {
	if c == Email {
		return emails(text)
	}
	var spans []Span
	for at := 0; at < len(text); at++ {
		if !isDigit(text[at]) {
			continue
		}
		end := at + digitsAt(text, at)
		if opens(text[:at]) {
			var length int
			if c == Card {
				length = cardAt(text[at:])
			} else {
				length = ssnAt(text[at:], field, text[max(0, at-labelReach):at])
			}
			if length > 0 {
				end = at + length
				spans = append(spans, Span{at, end})
			}
		}
		at = end
	}
	return spans
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

func digitsAt(text string, at int) int {
	end := at
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return end - at
}

// opens reports whether a number after this text stands by itself, and is not
// the tail of a hash, a decimal or an identifier.
func opens(before string) bool {
	n := len(before)
	switch {
	case n == 0 || endsInEscape(before):
		return true
	case before[n-1] == '.':
		return n == 1 || !isDigit(before[n-2])
	case before[n-1] == '-':
		// "card-4111..." and grep's "12-4111..." open; the third group of a UUID does not.
		return n < 5 || strings.Trim(before[n-5:n-1], "0123456789abcdef") != ""
	}
	return !isLetter(before[n-1])
}

// endsInEscape reports whether text ends in a line break or a tab as JSON writes one.
func endsInEscape(text string) bool {
	return strings.HasSuffix(text, `\n`) || strings.HasSuffix(text, `\t`) || strings.HasSuffix(text, `\r`)
}

// closes is opens for the text after a number.
func closes(after string) bool {
	if len(after) > 1 && (after[0] == '.' || after[0] == '-') {
		return !isDigit(after[1])
	}
	return after == "" || !isLetter(after[0]) && !isDigit(after[0])
}

// grouped reads digits in groups of the given sizes, all parted by spaces or all by dashes.
func grouped(text string, sizes ...int) (digits string, length int) {
	for i, size := range sizes {
		if i > 0 {
			if length == len(text) || text[length] != text[sizes[0]] || text[length] != ' ' && text[length] != '-' {
				return "", 0
			}
			length++
		}
		if digitsAt(text, length) != size {
			return "", 0
		}
		length += size
	}
	if !closes(text[length:]) {
		return "", 0
	}
	if len(sizes) == 1 {
		return text[:length], length
	}
	return strings.ReplaceAll(text[:length], text[sizes[0]:sizes[0]+1], ""), length
}

func cardAt(text string) int {
	first := digitsAt(text, 0)
	if first != 4 && (first < 13 || first > 19) {
		return 0
	}
	for _, sizes := range [...][]int{{first}, {4, 4, 4, 4, 3}, {4, 4, 4, 4}, {4, 6, 5}, {4, 6, 4}, {4, 4, 4, 3}} {
		if digits, length := grouped(text, sizes...); issued(digits) && luhn(digits) {
			return length
		}
	}
	return 0
}

// issued reports whether a card network uses this prefix at this length.
func issued(digits string) bool {
	for _, network := range [...]struct {
		from, to          string
		shortest, longest int
	}{
		{"4", "4", 16, 16}, {"4", "4", 13, 13}, {"4", "4", 19, 19}, // Visa
		{"51", "55", 16, 16}, {"2221", "2720", 16, 16}, // Mastercard
		{"34", "34", 15, 15}, {"37", "37", 15, 15}, // American Express
		{"6011", "6011", 16, 19}, {"644", "659", 16, 19}, // Discover
		{"300", "305", 14, 16}, {"36", "36", 14, 16}, {"38", "39", 14, 16}, // Diners Club
		{"3528", "3589", 16, 19}, // JCB
		{"62", "62", 16, 19},     // UnionPay
	} {
		if n := len(digits); n >= network.shortest && n <= network.longest {
			if prefix := digits[:len(network.from)]; network.from <= prefix && prefix <= network.to {
				return true
			}
		}
	}
	return false
}

func luhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit*2/10
		}
		sum += digit
	}
	return sum%10 == 0
}

// labelReach is how far before a number its label may start.
const labelReach = 40

// ssnAt takes 123-45-6789 anywhere. With spaces or with nothing between the
// groups it could be any number, so it needs a label.
func ssnAt(text, field, before string) int {
	digits, length := grouped(text, 3, 2, 4)
	if length == 0 {
		digits, length = grouped(text, 9)
	}
	if length == 0 || !isIssuable(digits) {
		return 0
	}
	if text[3] != '-' && !labelsSSN(field) && !labelsSSN(before[strings.LastIndexByte(before, '\n')+1:]) {
		return 0
	}
	return length
}

// isIssuable reports whether nine digits can be a social security number.
func isIssuable(digits string) bool {
	area, group, serial := digits[:3], digits[3:5], digits[5:]
	validArea := area != "000" && area != "666" && area[0] != '9'
	return validArea && group != "00" && serial != "0000"
}

func labelsSSN(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.Contains(strings.Join(words, ""), "socialsecurity") ||
		slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, "ssn") && word != "issn" })
}

func emails(text string) []Span {
	var spans []Span
	for at := 0; ; {
		sign := strings.IndexByte(text[at:], '@')
		if sign < 0 {
			return spans
		}
		sign += at
		start := at + len(strings.TrimRightFunc(text[at:sign], func(r rune) bool { return inAddress(r, ".%+_'-") }))
		if start < sign-1 && start > 0 && endsInEscape(text[:start+1]) {
			start++
		}
		local := strings.TrimLeft(text[start:sign], ".'-")
		rest := text[sign+1:]
		afterDomain := strings.TrimLeftFunc(rest, func(r rune) bool { return inAddress(r, ".-") })
		domain := strings.TrimRight(rest[:len(rest)-len(afterDomain)], ".-")
		at = sign + 1
		// git@host is how Git spells a remote.
		if local != "" && local != "git" && mailDomain(domain) {
			at += len(domain)
			spans = append(spans, Span{sign - len(local), at})
		}
	}
}

// inAddress takes the letters of scripts that put spaces between words; in the others an address has no visible edge.
func inAddress(r rune, marks string) bool {
	if r < utf8.RuneSelf {
		return isLetter(byte(r)) || isDigit(byte(r)) || strings.ContainsRune(marks, r)
	}
	return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Mn)
}

// mailDomain tells a domain from what else follows an @: a version, or the "2x.png" of an image.
func mailDomain(domain string) bool {
	dot := strings.LastIndexByte(domain, '.')
	top := strings.ToLower(domain[dot+1:])
	switch top {
	case "png", "jpg", "jpeg", "gif", "svg", "webp", "js", "css", "json", "tgz", "service":
		return false
	}
	return dot > 0 && len(top) >= 2 && (strings.HasPrefix(top, "xn--") || !strings.ContainsAny(top, "0123456789-"))
}
