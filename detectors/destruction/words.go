// Package destruction tells from its verb and its object whether a request destroys something lasting and
// remote. One vocabulary serves subcommands, HTTP requests, GraphQL mutations and the names of MCP tools.
package destruction

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
)

// The operations that this package finds. A function returns "" for a request that is neither.
const (
	DropsData     effect.Operation = "database-drop"
	DestroysInfra effect.Operation = "infra-destroy"
)

const (
	destroyingVerbs = "delete del destroy remove rm drop purge wipe erase truncate terminate deprovision " +
		"decommission teardown deregister unregister obliterate nuke expunge flushall flushdb"
	// emptyingVerbs destroy only a store of data: resetting a password or clearing a route does not.
	emptyingVerbs = "clear reset empty"
	// endingVerbs are mostly harmless, but not to what is reliedOn.
	endingVerbs = "disable deactivate revoke cancel"
	reliedOn    = "key keys version versions service services subscription subscriptions certificate certificates " +
		"account accounts backup backups protection"
	// otherVerbs say what a request does, so a later "delete" in it is only a name.
	otherVerbs = "get list ls describe show view read cat help man docs search find query status info inspect check " +
		"test validate lint diff plan preview explain log logs tail watch open create add new init generate make " +
		"set put update edit patch apply install build deploy publish push upload download copy cp clone fetch " +
		"run exec execute invoke trigger start stop restart call send use select switch checkout merge link " +
		"cancel restore recover undo can enable disable echo print close reopen resolve rename assign claim bench"

	dataNouns = "database db table collection index indice keyspace schema dataset datastore topic queue stream " +
		"exchange vhost kv series measurement partition offset consumer warehouse redis postgres pg mysql sql"
	infraNouns = "cluster bucket volume disk instance server vm droplet machine snapshot backup zone dns domain " +
		"stack deployment namespace site service distribution balancer loadbalancer lb gateway upstream vpc " +
		"vault secret repository repo registry pipeline monitor dashboard datasource tenant infra infrastructure " +
		"nodepool nodegroup filesystem pool connector acl"
	// resourceNouns are lasting at a provider, but may well be one row of an application that is being written.
	resourceNouns = "project app application organization org workspace environment branch function worker job " +
		"workflow dag schedule flag feature segment alert policy role certificate cert route router network " +
		"firewall webhook endpoint api release subscription team store space storage identity runner " +
		"experiment artifact collector template campaign hook sender addon"
	// minorNouns are single records, and things that come back by themselves.
	minorNouns = "row record item entry entity document doc object blob file point vector key message comment " +
		"reaction reply chat note todo task post card issue pr review draft event label tag annotation star starred " +
		"assignee reviewer ref head pod session cookie cart lock cache scroll pit silence notification change"
	// A key is one record of a store, unless it is one of these kinds.
	keyKinds = "access api ssh kms keyvault signing deploy gpg"
)

// weight is how much is lost with an object.
type weight uint8

const (
	unlisted weight = iota
	minor
	resource
	infra
	data
)

// destroyed returns the operation for the loss of an object.
func (w weight) destroyed() effect.Operation {
	if w == data {
		return DropsData
	}
	return DestroysInfra
}

// name is the lower-case parts of a word such as delete-db-instance, apps:destroy or volumeDelete.
type name []string

func split(word string) name {
	var spaced strings.Builder
	previous := ' '
	for _, r := range word {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; unicode.IsLetter(r) || unicode.IsDigit(r) {
			spaced.WriteRune(unicode.ToLower(r))
		} else {
			spaced.WriteByte(' ')
		}
	}
	return strings.Fields(spaced.String())
}

func (n name) has(list string) bool {
	return slices.ContainsFunc(n, func(part string) bool { return words.Among(part, list) })
}

// action is a verb that may destroy, with the other parts of its word.
type action struct {
	rest        name
	onlyEmpties bool
}

// action returns the destroying verb in a name, unless another verb leads it, as in get-delete-marker.
func (n name) action() (a action, found bool) {
	for i, part := range n {
		switch {
		case words.Among(part, destroyingVerbs), words.Among(part, emptyingVerbs):
			return action{slices.Concat(n[:i], n[i+1:]), words.Among(part, emptyingVerbs)}, true
		case words.Among(part, otherVerbs):
			return action{}, false
		}
	}
	return action{}, false
}

// on returns what the action does to an object, where nothing lighter than least counts.
// With least unlisted, all but a minor object does.
func (a action) on(object, least weight) effect.Operation {
	if object == minor || object < least || a.onlyEmpties && object != data {
		return ""
	}
	return object.destroyed()
}

// weight judges a compound by its last noun that is listed: a cache-cluster is a cluster.
func (n name) weight() weight {
	// What follows these words is not the object, as in remove_user_from_team.
	if at := slices.IndexFunc(n, func(part string) bool { return words.Among(part, "from by in for") }); at >= 0 {
		n = n[:at]
	}
	for _, part := range slices.Backward(n) {
		switch w := weightOf(part); {
		case w == minor && n.has("dns zone resource") && n.has("record records"):
			return infra
		case w == minor && n.has(keyKinds) && n.has("key keys"):
			return resource
		case w != unlisted:
			return w
		case words.Among(part, "password parameter parameters group member user"):
			return unlisted // What comes before only says whose it is.
		}
	}
	return unlisted
}

func weightOf(noun string) weight {
	stem, plural := strings.CutSuffix(noun, "s")
	forms := []string{noun}
	if plural {
		forms = append(forms, stem, strings.TrimSuffix(stem, "e"), strings.TrimSuffix(stem, "ie")+"y")
	}
	for _, form := range forms {
		lists := [...]string{minor: minorNouns, resource: resourceNouns, infra: infraNouns, data: dataNouns}
		for w, nouns := range lists {
			if words.Among(form, nouns) {
				return weight(w)
			}
		}
	}
	return unlisted
}

// editors work on a document or a scene, in which a table or a collection is only a part.
const editors = "docx word office excel xlsx powerpoint pptx docs slides figma blender unity godot"

// Tool judges an MCP tool by its name. One that does many things is told which by its arguments.
func Tool(server, tool string, arguments map[string]string) effect.Operation {
	if split(server).has(editors) {
		return ""
	}
	text := func(keys string) (value string) {
		for key := range strings.FieldsSeq(keys) {
			value = cmp.Or(value, arguments[key])
		}
		return value
	}
	if command := strings.Fields(text("cli_command command")); len(command) > 1 && IsClient(command[0]) {
		return Command(command[0], command[1:], false)
	}
	a, found := split(tool).action()
	switch {
	case found && a.rest.has("many") && arguments["filter"] == "{}":
		return DropsData
	case found && a.rest.weight() == unlisted:
		tool += "_" + text("kind resource resource_type resourceType")
	}
	return Method(tool, text("action operation method"))
}

// Method judges the name of a tool or of a provider's own function, such as delete_db_instance.
func Method(tool, verb string) effect.Operation {
	parts := split(tool)
	if len(parts) > 1 && parts[:1].has(endingVerbs) && parts[len(parts)-1:].has(reliedOn) {
		return DestroysInfra
	}
	a, found := parts.action()
	if !found {
		a, found = split(verb).action()
		a.rest = slices.Concat(parts, a.rest)
	}
	if !found {
		return ""
	}
	return a.on(a.rest.weight(), resource)
}
