package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
)

// element reads the content of an XML element whose tag ends just before i.
func (f *Finder) element(n name, i int) bool {
	s := f.Text
	if peek(s, n.start-1) == '/' || i < f.elementEnd {
		return false
	}
	start := fold.Skip(s, skipSpace(s, i), "<![cdata[")
	end := skip(s, start, 512, func(c byte) bool { return c != '<' && !isSpace(c) })
	end = max(end, appPasswordEnd(s, start))
	f.elementEnd = end
	next := skipSpace(s, end)
	if strings.HasSuffix(s[start:end], "]]>") {
		end -= len("]]>")
	}
	// In HTML, the text of <label for="password"> is a caption.
	isHTML := fold.HasPrefix(s[next:], "</a>", "</label", "</span", "</div", "</h", "</t", "</li", "</b", "</p>",
		"</option", "</code")
	caption := isHTML && !fold.At(s, next+2, f.labelOf(n))
	return fold.At(s, next, "</") && f.assigned(n, literal{start, end, next, true}, !caption)
}

// pair reads the forms in which the name is itself a value and the credential is in the next field:
//
//	name: DB_PASSWORD            <add key="ApiKey" value="x"/>
//	value: x                     <key>Token</key><string>x</string>
//	variable "db_password" { default = "x" }
func (f *Finder) pair(n name) bool {
	s := f.Text
	i := skipQuote(s, n.end)
	inFlow := fold.HasPrefix(s[i:], ", value:", ",value:")
	endsField := i > n.end || peek(s, i) == '<' || isLineEnd(peek(s, i))
	if !endsField && !inFlow {
		return false
	}
	if fold.At(s, i, "</") {
		i = skipSpace(s, skip(s, i+2, 16, isLetter)+1)
		tagEnd := fold.Skip(s, i, "<value>", "<string>")
		return tagEnd > i && f.element(n, tagEnd)
	}
	if fold.At(s, n.start-len(`variable "`), "variable ") {
		return f.terraformDefault(n, i)
	}
	if fold.At(s, i, ";s:") {
		// PHP's serialize gives the length of the next string.
		l, ok := f.quoted(skip(s, i+len(";s:"), 4, isDigit) + 1)
		return ok && f.assigned(n, l, true)
	}
	// The field follows the name, or is the first of an object that the name holds.
	i = skip(s, fold.Skip(s, i, ": {", ":{"), maxGap, func(c byte) bool { return isSpace(c) || c == ',' })
	i = fold.Skip(s, skipQuote(s, i), "android:")
	if j := fold.Skip(s, i, `translatable="false">`, `type="string">`); j > i {
		return f.element(n, j)
	}
	if j := fold.Skip(s, i, `serializeas="string">`); j > i {
		return f.element(n, fold.Skip(s, skipSpace(s, j), "<value>"))
	}
	end := fold.Skip(s, i, "with", "value", "defaultvalue", "default", "content", "parametervalue")
	if end == i {
		return false
	}
	operator := skipBlanks(s, skipQuote(s, end))
	start := skipOperator(s, operator)
	if start == operator {
		return false
	}
	l, ok := f.literal(skipBlanks(s, start))
	return ok && f.assigned(n, l, l.quoted || endsLine(s, l.next))
}

func (f *Finder) terraformDefault(n name, i int) bool {
	block, _, _ := strings.Cut(window(f.Text, i, i+300), "}")
	at := strings.LastIndex(block, "default")
	if at < 0 {
		return false
	}
	operator := skipBlanks(f.Text, i+at+len("default"))
	l, ok := f.quoted(skipBlanks(f.Text, skipOperator(f.Text, operator)))
	return ok && f.assigned(n, l, true)
}
