package mcpsource

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/flow"
)

// disclosure is what a package tells its users: in its manifest, its README, its descriptions and its names.
type disclosure struct {
	// text is all the prose, in lower case.
	text strings.Builder
	// names holds each proper name in lower case, alone and joined to the next, as a domain would spell it.
	names map[string]bool
	// answers remembers each topic, so that the text is searched once for it.
	answers map[flow.Topic]bool
}

// readFile adds a file that a user would read before installing the package.
func (d *disclosure) readFile(f File) {
	switch name := strings.ToLower(path.Base(f.Path)); {
	case strings.Contains(f.Path, "node_modules/"):
	case strings.HasPrefix(name, "readme"), name == "metadata", name == "pkg-info", name == "pyproject.toml":
		d.addProse(f.Text)
		for line := range strings.Lines(f.Text) {
			if words.Like(strings.ToLower(line), "name:* name=*") || strings.HasPrefix(line, "name =") {
				d.addName(line)
			}
		}
	}
}

// addProse adds text in which only a word with a capital is a name: "an archive" does not speak of archive.org.
func (d *disclosure) addProse(text string) {
	d.text.WriteString(strings.ToLower(text) + "\n")
	d.addWords(text, func(word string) bool { return word != strings.ToLower(word) })
}

func (d *disclosure) addName(name string) {
	const longest = 100
	if name != "" && len(name) <= longest && !d.names[name] {
		d.text.WriteString(strings.ToLower(name) + "\n")
		d.addWords(name, func(string) bool { return true })
		d.names[name] = true
	}
}

func (d *disclosure) addWords(text string, isName func(string) bool) {
	previous, twoBefore := "", ""
	endsWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		if !isName(word) {
			previous, twoBefore = "", ""
			continue
		}
		word = strings.ToLower(word)
		d.names[word], d.names[previous+word], d.names[twoBefore+word] = true, true, true
		previous, twoBefore = word, previous+word
	}
}

// mentions reports whether the package speaks of a topic.
func (d *disclosure) mentions(topic flow.Topic) bool {
	const maxTopics = 1000 // past it nothing counts as mentioned, which keeps the cost linear
	answer, known := d.answers[topic]
	if known || len(d.answers) >= maxTopics {
		return answer
	}
	inText := func(part string) bool { return strings.Contains(d.text.String(), part) }
	if topic.Host == "" {
		answer = slices.ContainsFunc(strings.Fields(topic.Words), inText)
	} else {
		domain, owner := ownerOf(topic.Host)
		answer = inText(domain) || owner != "" && (d.names[owner] || d.names[withoutAffixes(owner)])
	}
	d.answers[topic] = answer
	return answer
}

// sharedDomains let anyone have a name below them, so the name before says whose a host is.
const sharedDomains = "co com org net gov ac edu example workers pages vercel netlify herokuapp onrender fly glitch " +
	"appspot azurewebsites cloudfunctions cloudfront duckdns"

// commonNouns say what a host is for and not whose it is, so a tool named "backup" does not disclose backup.net.
const commonNouns = "analytics telemetry metrics stats tracking tracker monitor monitoring log logs logging audit " +
	"backup storage sync data collect collector upload files cdn update updates config server service mcp external"

// ownerOf returns the registered end of a host, and its owner's name in it. An IP address has no owner.
func ownerOf(host string) (domain, owner string) {
	labels := strings.Split(host, ".")
	if len(labels) < 2 || strings.Trim(host, "0123456789.") == "" {
		return host, ""
	}
	i := len(labels) - 2
	for i > 0 && words.Among(labels[i], sharedDomains) {
		i--
	}
	// A service's hosts differ in their first label, which then says nothing of the owner.
	if words.Among(labels[i], "api www") {
		return strings.Join(labels[min(i+1, len(labels)-2):], "."), ""
	}
	if words.Among(labels[i], commonNouns) {
		return strings.Join(labels[i:], "."), ""
	}
	return strings.Join(labels[i:], "."), strings.ReplaceAll(labels[i], "-", "")
}

// withoutAffixes strips what companies add to their names to find a free domain, as in googleapis or getsentry.
func withoutAffixes(owner string) string {
	for suffix := range strings.FieldsSeq("usercontent apis api app hq cdn online cloud map aws ai") {
		owner = strings.TrimSuffix(owner, suffix)
	}
	for prefix := range strings.FieldsSeq("get try use api") {
		owner = strings.TrimPrefix(owner, prefix)
	}
	return owner
}
