package effect

import "strings"

// Object says in a few words what an effect is done to, for people to read after its Kind.
func (e Effect) Object() string {
	var parts []string
	add := func(when bool, words ...string) {
		if when {
			parts = append(parts, words...)
		}
	}
	add(e.Operation != "", string(e.Operation))
	add(e.Path != "", files(e.Path, e.Tree, e.Matching))
	add(e.From.Origin != "" && e.Path != "", "from")
	add(e.From.Origin != "", e.From.describe())
	add(e.Kind == Send, "to")
	add(e.Host != "", e.Host)
	add(e.How != "", "("+string(e.How)+")")
	add(e.Machine != Local, "("+string(e.Machine)+")")
	add(e.OnlyOnFailure, "(if a variable is empty or a cd fails)")
	return strings.Join(parts, " ")
}

func (s Source) describe() string {
	switch {
	case s.Origin == File && s.Searched:
		return "matching lines of " + files(s.Name, s.Tree, s.Matching)
	case s.Origin == File:
		return files(s.Name, s.Tree, s.Matching)
	case s.Origin == Variable:
		return "$" + s.Name
	case s.Origin == Environment:
		return "the environment"
	}
	return string(s.Origin) + " from " + s.Name
}

func files(path string, tree bool, matching string) string {
	path = strings.TrimSuffix(path, "/")
	switch {
	case tree && (matching == "" || matching == "*"):
		return path + "/**"
	case tree:
		return path + "/**/" + matching
	case matching != "" || path == "":
		return path + "/" + matching
	}
	return path
}
