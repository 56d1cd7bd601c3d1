package credential

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/dotenv"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// Assignment is a value that a file gives to a name.
type Assignment struct{ Name, Value string }

// SureValues returns the parts of the value that are surely secret, also one that is too short to look for elsewhere.
func (a Assignment) SureValues() []string {
	if len(a.Value) < MinLength {
		harmless := IsSetting(a.Name, a.Value) || IsReference(a.Value) || isCommonplace(a.Value)
		if harmless || !sensitive.SecretVariable(a.Name) {
			return nil
		}
		return []string{a.Value}
	}
	var values []string
	for _, found := range In(a.Name, a.Value) {
		if found.Sure {
			values = append(values, found.Value)
		}
	}
	return values
}

// InFile returns the secrets in the text of a credential file, each once.
func InFile(file, text string) []Secret {
	assignments := withLoginsDecoded(Assignments(file, text))
	// A password that is also the user's or the database's name is all over the project.
	settled := map[string]bool{}
	for _, a := range assignments {
		if namesSetting(a.Name) {
			settled[a.Value] = true
		}
	}
	var secrets []Secret
	doubted := map[Secret]bool{}
	for _, a := range assignments {
		for _, s := range In(a.Name, a.Value) {
			// Among a program's variables, a key of two words is as often that of a cookie or a cache.
			if sensitive.Dotenv(file) && strings.HasSuffix(strings.ToLower(s.Name), "key") && isTerm(s.Value) {
				s.Sure = false
			}
			// Only in a file of variables is a doubtful value more often a secret than not.
			wanted := s.Sure || sensitive.Dotenv(file)
			if wanted && !settled[s.Value] && !doubted[s] {
				settled[s.Value], doubted[s] = s.Sure, !s.Sure
				secrets = append(secrets, s)
			}
		}
	}
	return secrets
}

// Assignments reads a credential file of any usual form. It refuses nothing:
// where tools read a line in several ways, it gives each reading.
func Assignments(file, text string) []Assignment {
	name := strings.ToLower(path.Base(file))
	var document any
	switch whole := strings.TrimSpace(text); {
	case strings.HasPrefix(whole, "-----BEGIN "):
		return nil // A key is known by its shape.
	case strings.HasPrefix(whole, "{") && json.Unmarshal([]byte(whole), &document) == nil:
		return membersOf(nil, name, document)
	case strings.HasSuffix(name, "netrc") || name == ".authinfo":
		return netrcPasswords(text)
	case sensitive.BareToken(whole) && !sensitive.Dotenv(file):
		return []Assignment{{strings.Trim(name, ".") + "-secret", whole}}
	}
	var all []Assignment
	entries, _ := dotenv.Parse(strings.NewReader(text)) // What it refuses is still read line by line.
	for _, entry := range entries {
		all = append(all, Assignment{entry.Name, entry.Value})
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		switch {
		case name == ".pgpass":
			all = append(all, pgpassPassword(line)...)
		case strings.HasSuffix(name, ".xml"):
			for element := range strings.SplitSeq(line, "><") {
				all = append(all, onLine(element)...)
			}
		default:
			all = append(all, onLine(line)...)
		}
	}
	return all
}

func membersOf(all []Assignment, name string, value any) []Assignment {
	switch value := value.(type) {
	case string:
		all = append(all, Assignment{name, value})
	case []any:
		for _, item := range value {
			all = membersOf(all, name, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = membersOf(all, loginName(key), value[key])
		}
	}
	return all
}

const registryLogin = "registry_auth"

// withLoginsDecoded adds the password of each USER:PASSWORD that a registry's login holds in base64.
func withLoginsDecoded(all []Assignment) []Assignment {
	for _, a := range all {
		if a.Name != registryLogin {
			continue
		}
		login, err := base64.StdEncoding.DecodeString(a.Value)
		if _, password, found := strings.Cut(string(login), ":"); found && err == nil {
			all = append(all, Assignment{"registry_password", password})
		}
	}
	return all
}

// loginName spells out the names under which registries keep a login.
func loginName(name string) string {
	if name == "auth" || name == "_auth" {
		return registryLogin
	}
	return name
}

func netrcPasswords(text string) []Assignment {
	var all []Assignment
	words := strings.Fields(text)
	for i := 1; i < len(words); i++ {
		if words[i-1] == "password" {
			all = append(all, Assignment{"netrc-password", strings.Trim(words[i], `"`)})
		}
	}
	return all
}

// pgpassPassword reads HOST:PORT:DATABASE:USER:PASSWORD.
func pgpassPassword(line string) []Assignment {
	fields := strings.SplitN(line, ":", 5)
	if len(fields) < 5 {
		return nil
	}
	return []Assignment{{"pgpass-password", strings.NewReplacer(`\:`, ":", `\\`, `\`).Replace(fields[4])}}
}

// onLine reads NAME=VALUE, NAME: VALUE, <NAME>VALUE< or an address. A line that is commented out holds an old secret.
func onLine(line string) []Assignment {
	line = strings.TrimLeft(line, " \t#;-<\ufeff")
	if _, setting, scoped := strings.Cut(line, "/:"); scoped && strings.HasPrefix(line, "//") {
		line = setting // npm's //registry/:_authToken=
	}
	end := strings.IndexAny(line, "=:>")
	if end <= 0 {
		return nil
	}
	if strings.HasPrefix(line[end:], "://") {
		return []Assignment{{"url", line}}
	}
	name := strings.Trim(line[:end], "\"' \t")
	name = loginName(name[strings.LastIndexAny(name, " \t")+1:])
	value := strings.TrimSpace(line[end+1:])
	if line[end] == '>' {
		value, _, _ = strings.Cut(value, "</")
	}
	var all []Assignment
	for _, reading := range readingsOf(value) {
		all = append(all, Assignment{name, reading})
	}
	return all
}

func readingsOf(value string) []string {
	if value == "" {
		return nil
	}
	if quote := value[:1]; strings.ContainsAny(quote, "\"'`") {
		end := strings.LastIndex(value, quote)
		if end == 0 {
			return nil // It goes on in the next line.
		}
		inner := value[1:end]
		if before, _, commented := strings.Cut(inner, quote+" #"); commented {
			inner = before
		}
		unescaped, err := strconv.Unquote(`"` + inner + `"`)
		if err != nil || unescaped == inner {
			return []string{inner}
		}
		return []string{inner, unescaped}
	}
	value, _, _ = strings.Cut(value, " #")
	// Node starts a comment at any #.
	cutShort, _, _ := strings.Cut(value, "#")
	return slices.Compact([]string{value, cutShort})
}
