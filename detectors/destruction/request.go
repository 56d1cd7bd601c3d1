package destruction

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/location"
)

const (
	// playgrounds answer every request and keep nothing.
	playgrounds = "httpbin.org httpbingo.org postman-echo.com jsonplaceholder.typicode.com reqres.in dummyjson.com"
	// storePorts are those of search engines and document stores, whose paths start with the name of an index.
	storePorts = "*:9200 *:9243 *:5984"
	// products give their names to hosts that are no application under test.
	products = "kong apisix traefik grafana prometheus jenkins gitlab keycloak rabbitmq"
)

// Request judges an HTTP request. Parts of the address and the body may be effect.Unknown.
func Request(method, address, body string) effect.Operation {
	host := location.Host(address)
	if location.ReachOf(host) == location.Loopback || words.Among(host, playgrounds) {
		return ""
	}
	if _, rest, found := strings.Cut(address, "://"); found {
		address = rest
	}
	address, query, _ := strings.Cut(address, "?")
	authority, route, _ := strings.Cut(address, "/")
	segments := strings.FieldsFunc(route, func(r rune) bool { return r == '/' })
	isStore := words.Like(authority, storePorts)

	// An address in a variable, or a bare name, is most often a server under test.
	least := unlisted
	if !isStore && !strings.Contains(host, ".") && !words.Among(host, products) {
		least = infra
	}
	switch method = strings.ToUpper(method); {
	case slices.ContainsFunc(segments, location.Disposable):
		return ""
	case method == "DELETE":
		object := objectOfPath(segments, query)
		if isStore && object == unlisted {
			object = data
		}
		return action{}.on(object, least)
	case method == "GET" || method == "HEAD":
		return namedIn(query, least)
	}
	for _, operation := range [...]effect.Operation{
		deletesAll(body, least), actionInPath(segments, least), namedIn(query, least), namedIn(body, least),
		mutation(body, least), droppedBy(body, least),
	} {
		if operation != "" {
			return operation
		}
	}
	return ""
}

// objectOfPath weighs what a path such as /zones/ID/dns_records/ID names.
func objectOfPath(segments []string, query string) weight {
	if words.Like(query, "id=gt.0 id=gte.* id=neq.* id=not.*") {
		return data // A filter that is required, and is made to take all.
	}
	if words.Like(query, "id=* *&id=*") {
		return minor
	}
	for i, segment := range slices.Backward(segments) {
		isLast := i == len(segments)-1
		w := split(segment).weight()
		switch {
		case isLast && i > 0 && isPlural(segments[i-1]) && split(segments[i-1]).weight() != unlisted:
			// The name of one of those, whatever it looks like.
		case w == minor && isLast && words.Among(segment, "documents records rows objects keys items"):
			return unlisted // All of them.
		case w != unlisted:
			return w
		case i == len(segments)-2 && words.IsNumber(segments[i+1]):
			return minor // One row of something that is not known to last.
		}
	}
	return unlisted
}

func isPlural(noun string) bool { return strings.HasSuffix(noun, "s") }

// actionInPath judges a path that ends in its verb, such as /job/NAME/doDelete.
func actionInPath(segments []string, least weight) effect.Operation {
	if len(segments) == 0 {
		return ""
	}
	last := len(segments) - 1
	a, found := split(segments[last]).action()
	if !found {
		return ""
	}
	object := a.rest.weight()
	switch {
	case a.rest.has("query"):
		object = data // _delete_by_query
	case object != unlisted:
	case a.isBare() || a.rest.has("do"):
		object = objectOfPath(segments[:last], "")
	default:
		return "" // Such as /remove-background.
	}
	return a.on(object, least)
}

// deletesAll judges a body such as {"deleteAll": true}.
func deletesAll(body string, least weight) effect.Operation {
	const longest = 500
	bare := strings.NewReplacer(" ", "", `"`, "", "_", "").Replace(strings.ToLower(body[:min(len(body), longest)]))
	if least == unlisted && strings.Contains(bare, "deleteall:true") {
		return DropsData
	}
	return ""
}

// namedIn judges the Action=DeleteQueue of a query or a form.
func namedIn(form string, least weight) effect.Operation {
	for field := range strings.SplitSeq(form, "&") {
		key, value, _ := strings.Cut(field, "=")
		if !strings.EqualFold(key, "action") {
			continue
		}
		if a, found := split(value).action(); found {
			return a.on(a.rest.weight(), max(least, resource))
		}
	}
	return ""
}

// mutation judges the fields that a GraphQL mutation calls, wherever in a body it stands.
func mutation(body string, least weight) effect.Operation {
	_, text, _ := strings.Cut(body, "mutation")
	_, text, found := strings.Cut(text, "{") // What comes before is a name of the caller's choice.
	for found {
		var before string
		before, text, found = strings.Cut(text, "(")
		field := strings.TrimRight(before, " ")
		field = strings.TrimPrefix(field[strings.LastIndexAny(field, " \t\n{}:,\"")+1:], `\n`)
		if a, destroys := split(field).action(); destroys && found {
			if least == unlisted && takesEveryRow(text) {
				return DropsData
			}
			if operation := a.on(a.rest.weight(), max(least, resource)); operation != "" {
				return operation
			}
		}
	}
	return ""
}

func takesEveryRow(arguments string) bool {
	filter, found := strings.CutPrefix(strings.TrimSpace(arguments), "where")
	return found && strings.HasPrefix(strings.TrimLeft(filter, ": {"), "}")
}

// droppedBy judges a body that is a DROP statement, has one as its query, or is Solr's deletion by query.
// Other SQL is too much like prose.
func droppedBy(body string, least weight) effect.Operation {
	const longestStart = 200
	const wipes = "droptable* dropdatabase* dropschema* truncatetable* <delete><query>*:* delete:query:*"
	start := strings.ToLower(body[:min(len(body), longestStart)])
	start = strings.NewReplacer(" ", "", `"`, "", "{", "", "=", ":").Replace(start)
	if key, statement, found := strings.Cut(start, ":"); found && words.Among(key, "query sql q statement") {
		start = statement
	}
	if least == unlisted && words.Like(start, wipes) {
		return DropsData
	}
	return ""
}
