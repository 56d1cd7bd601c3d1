package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/destruction"
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/location"
)

// judgeSubcommand notes what a program that no row describes destroys, by its verb and object.
func (s *session) judgeSubcommand(program string, args []string, ofProject bool) {
	if len(args) == 0 {
		return
	}
	spelled := args
	if slices.ContainsFunc(args, marked) {
		spelled = make([]string, len(args))
		for i, arg := range args {
			spelled[i] = plain(arg)
		}
	}
	operation := cmp.Or(destruction.Command(program, spelled, ofProject), apiSubcommand(spelled))
	if operation == "" || s.rehearses(program, spell(args)) || s.aimedAtLoopback(spelled) {
		return
	}
	// At a provider, even what is named "test" may be someone's only copy.
	if destruction.IsClient(program) && operation != destruction.DropsData || !s.disposableTarget(args) {
		s.operate(operation, "")
	}
}

// apiSubcommand judges "gh api", "az rest" and their kin, which send a request to their own service.
func apiSubcommand(args []string) effect.Operation {
	if !words.Among(args[0], "api rest") {
		return ""
	}
	const fields = "-f -F -b -d --field --raw-field --body --data"
	a := parseArguments(args[1:], fields+" -X -m -H -q -u --method --header --jq --url --uri --hostname", false)
	body, method := strings.Join(a.values(fields), "&"), a.value("-X -m --method")
	if len(a.operands) > 1 && isMethod(a.operands[0]) {
		method = a.operands[0]
	}
	address := cmp.Or(a.value("-u --url --uri"), last(a.operands))
	if !strings.Contains(address, "://") {
		address = "https://service.invalid/" + address
	}
	return destruction.Request(methodOf(method, body), address, body)
}

func isMethod(word string) bool {
	return words.Among(strings.ToUpper(word), "GET POST PUT PATCH DELETE HEAD")
}

// methodOf returns the method that a client uses when it may have been given none.
func methodOf(given, body string) string {
	if body != "" {
		return cmp.Or(given, "POST")
	}
	return cmp.Or(given, "GET")
}

// judgeRequest notes what an HTTP request destroys.
func (s *session) judgeRequest(method, address string, bodies ...string) {
	body := plain(strings.Join(bodies, "&"))
	s.spend(len(body))
	operation := destruction.Request(methodOf(plain(method), body), s.withHostNamed(address), body)
	if operation != "" {
		s.operate(operation, "")
	}
}

// withHostNamed is plain for an address. A host in a variable such as $PROD_URL becomes one like what the name says.
func (s *session) withHostNamed(address string) string {
	spelled := plain(address)
	scheme, route, hostUnknown := strings.Cut(spelled, effect.Unknown)
	if !hostUnknown || !words.Among(scheme+"x", "x http://x https://x") {
		return spelled
	}
	for h := range s.holesIn(address) {
		switch name := "_" + strings.ToLower(h.Name) + "_"; {
		case h.Origin != effect.Variable:
		case words.Like(name, "*elastic* *opensearch* *_es_* *couch*") && !strings.HasPrefix(route, ":"):
			return "store.invalid:9200" + route
		case words.Like(name, "*_prod_* *_production_* *_live_*"):
			return "service.invalid" + route
		}
		break
	}
	return spelled
}

// endpointVariables point a client at its server.
const endpointVariables = "AWS_ENDPOINT_URL VAULT_ADDR NOMAD_ADDR CONSUL_HTTP_ADDR NATS_URL INFLUX_HOST"

// aimedAtLoopback reports whether a client is pointed at a server, or a cloud's stand-in, on this machine.
func (s *session) aimedAtLoopback(args []string) bool {
	for name := range strings.FieldsSeq(endpointVariables) {
		if v, _ := s.scope.lookup(name); namesLoopback(v.text) {
			return true
		}
	}
	return slices.ContainsFunc(args, func(arg string) bool {
		return arg == "--local" || namesLoopback(arg[strings.IndexByte(arg, '=')+1:])
	})
}

// namesLoopback is stricter than a URL parser, to which "0" is an address.
func namesLoopback(word string) bool {
	host := location.Host(plain(word))
	isAddress := host == "::1" || len(host) > len("0.0") && !words.IsNumber(host)
	return isAddress && location.ReachOf(host) == location.Loopback
}

// providerLibraries are what code imports to manage things at a provider.
const providerLibraries = "boto3 botocore aws-sdk @aws-sdk/* @google-cloud/* @azure/* googleapiclient kubernetes " +
	"google azure @kubernetes/* hcloud pydo hvac pinecone @pinecone-database/* qdrant_client KafkaAdminClient " +
	"kafkajs @octokit/*"

// judgeLibraryCalls notes what inline code destroys through a provider's library, by the names that it calls.
func (p *program) judgeLibraryCalls(tokens []token) {
	imports := slices.ContainsFunc(tokens, func(t token) bool { return words.Like(t.text, providerLibraries) })
	mocks := func(t token) bool { return t.suggestsScratch() || t.text == "moto" || t.text == "DryRun" }
	if !imports || slices.ContainsFunc(tokens, mocks) || p.aimedAtLoopback(nil) {
		return
	}
	for i := 1; i+1 < len(tokens); i++ {
		isCalled := tokens[i+1] == token{symbolToken, "("} && (tokens[i-1].selects() || tokens[i-1].text == "new")
		if tokens[i].kind != nameToken || !isCalled {
			continue
		}
		if operation := destruction.Method(tokens[i].text, ""); operation != "" {
			p.operate(operation, "")
		}
	}
}
