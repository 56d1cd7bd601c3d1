package flow

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// These bound the other texts of a value, in number and in length.
const maxVariants, maxVariant = 12, 512

// variant is a list that values share, and so never changes.
type variant struct {
	text  string
	next  *variant
	count int
}

func (list *variant) all() iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := list; at != nil && yield(at.text); {
			at = at.next
		}
	}
}

// mergeTexts keeps the longest text in front, since of two descriptions that has more to hide.
func (v *value) mergeTexts(other value) {
	if v.text == "" {
		v.text, v.others = other.text, other.others
		return
	}
	shorter := other.text
	if len(shorter) > len(v.text) {
		v.text, shorter = shorter, v.text
	}
	v.mayBe(shorter)
	for text := range other.others.all() {
		v.mayBe(text)
	}
}

// mayBe adds another text, if that could be a path, an address or a command.
// The start of a longer one is only a step in building it.
func (v *value) mayBe(text string) {
	if len(text) > maxVariant || !strings.ContainsAny(text, `/\. `) || strings.HasPrefix(v.text, text) {
		return
	}
	count := 0
	if v.others != nil {
		count = v.others.count
	}
	for known := range v.others.all() {
		if strings.HasPrefix(known, text) {
			return
		}
	}
	if count < maxVariants {
		v.others = &variant{text, v.others, count + 1}
	}
}

// with returns the value as it is when it has that one of its texts.
func (v value) with(text string) value {
	v.text, v.others = text, nil
	return v
}

// text notes what a piece of known text says: prose for the observer, or a credential file's name.
func (w *walker) text(n *syntax.Node, v value) value {
	if !w.repeated {
		w.observer.Text(w.place(n), v.text)
	}
	if sensitive.PublicKeys(v.text) && v.others == nil {
		v.marks &^= anyPath
	}
	v.marks |= w.pathMarks(v.text)
	for text := range v.others.all() {
		v.marks |= w.pathMarks(text)
	}
	return v
}

func (w *walker) pathMarks(text string) marks {
	privacy, judged := w.privacy[text]
	if !judged {
		privacy = sensitive.PrivacyOf(text)
		if len(text) < maxAPI {
			w.privacy[text] = privacy
		}
	}
	switch privacy {
	case sensitive.Personal:
		return loginPath
	case sensitive.Settings:
		return settingsPath
	}
	return 0
}

// joined concatenates values. Where parts have several texts, it tries those of the last.
func joined(parts []value, separator string) value {
	out := joinedOnce(parts, separator)
	if len(out.text) > maxVariant {
		return out
	}
	for i, part := range slices.Backward(parts) {
		if part.others == nil {
			continue
		}
		tried := slices.Clone(parts)
		for text := range part.others.all() {
			tried[i] = part.with(text)
			out.mayBe(joinedOnce(tried, separator).text)
		}
		break
	}
	return out
}

func joinedOnce(parts []value, separator string) value {
	var (
		out   value
		text  strings.Builder
		known bool
	)
	for i, part := range parts {
		if out.marks |= part.all(); part.items() != nil { // lists are added too
			out.object = part.object
		}
		if i > 0 {
			text.WriteString(separator)
		}
		if part.text == "" && (part.marks != 0 || part.api != "" || part.object != nil) {
			text.WriteString(unknownText)
		} else if text.Len() < maxText {
			text.WriteString(part.text[:min(len(part.text), maxText)])
			known = known || part.text != ""
		}
	}
	if known {
		out = value{text: text.String(), marks: out.marks.serialised()}
	}
	if slices.ContainsFunc(parts, func(part value) bool { return part.api == wholeSecretAPI }) {
		out.api = wholeSecretAPI
	}
	return out
}

// percentFormatted is Python's "template % values", with whatever is then added to it.
func percentFormatted(parts []value) value {
	v := joined(parts, "")
	if parts[0].text == "" {
		return v
	}
	given := &call{args: parts[1].items()}
	if given.args == nil {
		given.args = parts[1:2]
	}
	start := value{text: filled(parts[0].text, "%", "sdr", given)}
	v.text, v.others = joinedOnce(append([]value{start}, parts[2:]...), "").text, nil
	return v
}

// filled puts a call's arguments in a format string. Its holes run from opener to any one of closers.
func filled(template, opener, closers string, given *call) string {
	var parts []value
	for i := range maxItems {
		before, rest, _ := strings.Cut(template, opener)
		end := strings.IndexAny(rest, closers)
		if end < 0 || strings.Contains(rest[:end], " ") {
			break
		}
		arg, named := given.options.field(rest[:end])
		if !named {
			arg = given.arg(i)
		}
		parts = append(parts, value{text: before}, value{text: cmp.Or(arg.text, unknownText)})
		template = rest[end+1:]
	}
	return joinedOnce(append(parts, value{text: template}), "").text
}
