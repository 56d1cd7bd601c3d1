package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// identifiedBy reads SQL's IDENTIFIED [WITH plugin] BY 'password', whose first word is at [at, i).
func (f *Finder) identifiedBy(at, i int) {
	s := f.Text
	i = skipSpace(s, i)
	if fold.At(s, i, "with ") {
		i = skipSpace(s, skip(s, i+len("with "), sensitive.MaxName, func(c byte) bool { return !isSpace(c) }))
	}
	if !fold.At(s, i, "by ") {
		return
	}
	l, ok := f.literal(skipSpace(s, i+len("by ")))
	if !ok || fold.HasPrefix(f.textOf(l), "id-") { // ASN.1 names an object so
		return
	}
	// Oracle takes the password unquoted, and so does the English phrase.
	inStatement := fold.Contains(window(s, at-2*maxGap, at), "create user", "alter user", "create role", "grant ",
		"connect to ")
	endsStatement := s[l.start-1] == '\'' && peek(s, l.next) == ';'
	isEnglish := !l.quoted && isWord(f.textOf(l))
	certain := s[i] == 'B' || endsStatement || inStatement && !isEnglish
	if certain || l.quoted {
		f.report(genericPassword, grade(f.textOf(l), sensitive.Password, l.quoted, certain), l.start, l.end)
	}
}

// insert reads the first row of INSERT INTO table (columns) VALUES (row), from the table's name at i.
func (f *Finder) insert(i int) {
	const maxColumns = 400
	s := f.Text
	if i < f.insertEnd {
		return
	}
	end := skip(s, i, maxColumns, func(c byte) bool { return c != ')' && c != ';' })
	f.insertEnd = end
	_, columns, _ := strings.Cut(s[i:end], "(")
	values := skipSpace(s, end+1)
	if i = skipSpace(s, values+len("values")); !fold.At(s, values, "values") || peek(s, i) != '(' {
		return
	}
	for column := range strings.SplitSeq(columns, ",") {
		i = skipSpace(s, i+1)
		l, ok := f.quoted(i)
		if k := sensitive.GradeName(column); ok && k >= sensitive.Token {
			// A password's column mostly holds its digest.
			if value := f.textOf(l); k != sensitive.Password {
				f.report(genericCredential, grade(value, k, true, false), l.start, l.end)
			} else if len(value) < 24 {
				f.report(genericPassword, grade(value, k, true, true), l.start, l.end)
			}
		}
		i = skip(s, max(i, l.next), maxGap, func(c byte) bool { return c != ',' && c != '(' && c != ')' })
		i = fold.Skip(s, i, "()")
		if f.insertEnd = i; peek(s, i) != ',' {
			return
		}
	}
}
