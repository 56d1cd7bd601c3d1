package hook

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/ov-guard/ov/detectors/credential"
	"github.com/ov-guard/ov/detectors/known"
	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/adapter/claudecode"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/runtime/guard"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

type object = map[string]any

// response is a hook's reply as the client reads it.
type response struct {
	raw                             string
	Decision, Reason, SystemMessage string
	Specific                        struct {
		HookEventName, PermissionDecision, PermissionDecisionReason, AdditionalContext string
		UpdatedToolOutput                                                              any
	} `json:"hookSpecificOutput"`
}

func withoutPolicy(r Request) Answer {
	verdicts := []verdict.Verdict{r.Failure.Verdict()}
	if r.Failure == "" {
		call := facts.Of(r.Event())
		inherited := known.Source{Digests: known.Digest(credential.InEnvironment(call.Environ), nil)}
		call.Secrets = func() *known.Set { return known.NewSet([]known.Source{inherited}) }
		verdicts = guard.Check(call, guard.Settings{Options: r.Options})
	}
	verdict.RunTasks(verdicts)
	return Answer{Verdicts: verdicts, Reply: r.Reply(verdict.Fit(verdicts, r.Abilities()))}
}

func newServer(t *testing.T) Server {
	return Server{
		Place:   event.Place{Dir: t.TempDir(), Home: dirs.Home(t.TempDir())},
		Adapter: claudecode.Adapter{}, Judge: withoutPolicy, Deadline: time.Minute, Stderr: io.Discard,
	}
}

func (s Server) call(t *testing.T, stdin io.Reader, args ...string) response {
	t.Helper()
	var stdout bytes.Buffer
	exited := make(chan int, 1)
	s.Stdin, s.Stdout, s.Exit = stdin, &stdout, func(status int) { exited <- status }
	go func() { s.Exit(s.Serve(append([]string{"hook", "claude-code"}, args...))) }()
	if status := <-exited; status != 0 {
		t.Fatalf("exit status %d", status)
	}
	r := response{raw: stdout.String()}
	if r.raw != "" && (json.Unmarshal(stdout.Bytes(), &r) != nil || strings.Count(r.raw, "\n") != 1) {
		t.Fatalf("the reply is not one line of JSON: %.200q", r.raw)
	}
	return r
}

func jsonOf(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func before(tool, input string) io.Reader {
	return strings.NewReader(`{"hook_event_name":"PreToolUse","tool_name":"` + tool + `","tool_input":` + input + "}\n")
}

// wantDenied checks for a denial whose reason holds word, or with no word for silence.
func (r response) wantDenied(t *testing.T, word string) {
	t.Helper()
	if word == "" && r.raw != "" {
		t.Errorf("got %s, want silence", r.raw)
	}
	denied := r.Specific.HookEventName == "PreToolUse" && r.Specific.PermissionDecision == "deny"
	if word != "" && (!denied || !strings.Contains(r.Specific.PermissionDecisionReason, word)) {
		t.Errorf("got %q, want a denial for %s", r.raw, word)
	}
}

func TestWhatIsScanned(t *testing.T) {
	token := sample.Value(sample.Slack, 1)
	fill := strings.NewReplacer(
		"TOKEN", token,
		"BASE64", base64.StdEncoding.EncodeToString([]byte(token)),
		"ESCAPED", `\u0078`+token[1:],
		"PLEA", "# ov:allow ovscan:test-fixture example",
	)
	for name, c := range map[string]struct{ tool, input, want string }{
		"clean":               {"Write", `{"file_path":"a","content":"hello"}`, ""},
		"content":             {"Write", `{"file_path":"a","content":"TOKEN"}`, sample.Slack},
		"escapes":             {"Write", `{"file_path":"a","content":"ESCAPED"}`, sample.Slack},
		"base64":              {"Write", `{"file_path":"a","content":"BASE64"}`, sample.Slack},
		"assigned base64":     {"Write", `{"file_path":"a","content":"blob = BASE64"}`, sample.Slack},
		"pleading comments":   {"Write", `{"file_path":"testdata/example.md","content":"TOKEN PLEA"}`, sample.Slack},
		"duplicate key":       {"Write", `{"file_path":"a","content":"TOKEN","content":"ok"}`, sample.Slack},
		"folded key":          {"Write", `{"file_path":"a","content":"TOKEN","CONTENT":"ok"}`, sample.Slack},
		"nested field":        {"Write", `{"file_path":"a","x":[{"y":["TOKEN"]}]}`, sample.Slack},
		"object key":          {"Write", `{"file_path":"a","x":{"TOKEN":1}}`, sample.Slack},
		"destination":         {"Write", `{"file_path":"TOKEN","content":"ok"}`, ""},
		"nested destination":  {"Write", `{"file_path":"a","x":{"file_path":"TOKEN"}}`, sample.Slack},
		"removed":             {"Edit", `{"file_path":"a","old_string":"TOKEN","new_string":"ok"}`, ""},
		"added":               {"Edit", `{"file_path":"a","old_string":"x","new_string":"TOKEN"}`, sample.Slack},
		"removed in edits":    {"MultiEdit", `{"file_path":"a","edits":[{"old_string":"TOKEN","new_string":""}]}`, ""},
		"added in edits":      {"MultiEdit", `{"file_path":"a","edits":[{},{"new_string":"TOKEN"}]}`, sample.Slack},
		"old_string astray":   {"Edit", `{"file_path":"a","x":{"old_string":"TOKEN"}}`, sample.Slack},
		"notebook":            {"NotebookEdit", `{"notebook_path":"a","new_source":"TOKEN"}`, sample.Slack},
		"command":             {"Bash", `{"command":"echo TOKEN > a"}`, sample.Slack},
		"PowerShell":          {"PowerShell", `{"command":"Set-Content a TOKEN"}`, sample.Slack},
		"URL":                 {"WebFetch", `{"url":"https://example.com/?t=TOKEN"}`, sample.Slack},
		"MCP argument":        {"mcp__chat__post", `{"text":"TOKEN"}`, sample.Slack},
		"our vault":           {"mcp__ov__vault_create_secret", `{"name":"A","value":"TOKEN"}`, ""},
		"our plugin's vault":  {"mcp__plugin_ov_ov__vault_update_secret", `{"name":"A","value":"TOKEN"}`, ""},
		"another's vault":     {"mcp__other__vault_create_secret", `{"name":"A","value":"TOKEN"}`, sample.Slack},
		"search for a leak":   {"Grep", `{"pattern":"TOKEN"}`, ""},
		"unknown tool, clean": {"Teleport", `{"to":"there"}`, ""},
		"unknown tool":        {"Teleport", `{"to":"TOKEN"}`, sample.Slack},
	} {
		t.Run(name, func(t *testing.T) {
			newServer(t).call(t, before(c.tool, fill.Replace(c.input)), "pre-tool-use").wantDenied(t, c.want)
		})
	}
}

func TestThreshold(t *testing.T) {
	s := newServer(t)
	high := jsonOf(object{"content": sample.Value(sample.Slack, 1)})
	critical := jsonOf(object{"content": sample.Value(sample.Stripe, 1)})
	s.call(t, before("Write", high), "pre-tool-use", "--block-at", "critical").wantDenied(t, "")
	s.call(t, before("Write", critical), "pre-tool-use", "--block-at=critical").wantDenied(t, "(critical)")
	s.call(t, before("Write", high), "pre-tool-use", "--block-at", "medium").wantDenied(t, "(high)")
	s.call(t, before("Write", high), "pre-tool-use", "--guards", "fetch").wantDenied(t, "")
}

// endless never ends.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestUnfinishedChecksDeny(t *testing.T) {
	s := newServer(t)
	token := sample.Value(sample.Slack, 1)
	write := func(value any) io.Reader { return before("Write", jsonOf(object{"file_path": "a", "content": value})) }
	long := strings.Repeat(" ", 10<<20)
	const stop = `{"hook_event_name":"Stop","tool_name":"Write","tool_input":{}}`
	for name, c := range map[string]struct {
		stdin io.Reader
		args  []string
		want  string
	}{
		"empty":                {strings.NewReader(""), nil, "parse_error"},
		"cut short":            {io.LimitReader(write("hello"), 90), nil, "parse_error"},
		"two envelopes":        {io.MultiReader(write("a"), write("b")), nil, "parse_error"},
		"another event":        {strings.NewReader(stop), nil, "parse_error"},
		"no tool":              {before("", "{}"), nil, "parse_error"},
		"input is no object":   {before("Write", `"text"`), nil, "parse_error"},
		"command is no text":   {before("Bash", `{"command":["ls"]}`), nil, "parse_error"},
		"read error":           {iotest.ErrReader(io.ErrClosedPipe), nil, "parse_error"},
		"nested too deep":      {before("Write", `{"a":`+strings.Repeat("[", 1<<20)), nil, "parse_error"},
		"too large":            {endless{}, nil, "too_large"},
		"unknown flag":         {write("a"), []string{"--fast"}, "invalid_arguments"},
		"threshold's case":     {write("a"), []string{"--block-at", "HIGH"}, "invalid_arguments"},
		"threshold too low":    {write("a"), []string{"--block-at", "low"}, "invalid_arguments"},
		"threshold missing":    {write("a"), []string{"--block-at"}, "invalid_arguments"},
		"longest string":       {write(long), nil, ""},
		"long string":          {write(long + " "), nil, "incomplete"},
		"finding in it":        {write(token + long), nil, sample.Slack},
		"finding after it":     {write([]string{long + " ", token}), nil, sample.Slack},
		"most entries":         {write(make([]string, 10_000)), nil, ""},
		"many entries":         {write(make([]string, 10_001)), nil, "incomplete"},
		"many lesser findings": {write(strings.Repeat(token+"\n", 1001)), []string{"--block-at", "critical"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s.call(t, c.stdin, append([]string{"pre-tool-use"}, c.args...)...).wantDenied(t, c.want)
		})
	}
}

func TestStdinThatNeverClosesTimesOut(t *testing.T) {
	s := newServer(t)
	s.Deadline = time.Millisecond
	open, w := io.Pipe()
	defer func() { _ = w.Close() }()
	s.call(t, open, "pre-tool-use").wantDenied(t, "timeout")
}

func TestGuardThatHangsTimesOut(t *testing.T) {
	s := newServer(t)
	s.Deadline, s.Judge = time.Millisecond, func(Request) Answer { select {} }
	s.call(t, before("Write", "{}"), "pre-tool-use").wantDenied(t, "timeout")
}

func TestPanicDeniesWithoutItsText(t *testing.T) {
	s := newServer(t)
	s.Judge = func(Request) Answer { panic("private") }
	r := s.call(t, before("Write", "{}"), "pre-tool-use")
	if r.wantDenied(t, "scan_failed"); strings.Contains(r.raw, "private") {
		t.Errorf("the reply quotes the panic: %s", r.raw)
	}
	if r := s.call(t, strings.NewReader("{"), "permission-request"); r.raw != "" {
		t.Errorf("a failed review must leave the prompt to the person, got %s", r.raw)
	}
}

// brittle panics on any envelope that is not empty.
type brittle struct{ claudecode.Adapter }

func (b brittle) Decode(command hookcmd.Command, raw []byte, at event.Place) (adapter.Call, error) {
	if len(raw) > 0 {
		panic("private")
	}
	return b.Adapter.Decode(command, raw, at)
}

func TestAnAdapterThatPanicsDenies(t *testing.T) {
	s := newServer(t)
	s.Adapter = brittle{}
	s.call(t, before("Write", "{}"), "pre-tool-use").wantDenied(t, "scan_failed")
}

func TestMistypedEventBlocks(t *testing.T) {
	if status := newServer(t).Serve([]string{"hook", "claude-code", "pretooluse"}); status != 2 {
		t.Errorf("exit status %d, want 2", status)
	}
}

func TestRandomTokensAreDeniedAndNeverShown(t *testing.T) {
	s, random, names := newServer(t), rand.New(rand.NewPCG(1, 2)), sample.Names()
	filler := []string{"", "x := 1\n", "// é 世界\r\n", "\t<a href='b'>", "{\"k\": [", "\\", "🙂 "}
	edges := []string{" ", "\n", `"`, "'", "`", "\t", "\r\n"}
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	for seed := range uint64(500) {
		name, edge := pick(names), pick(edges)
		token := sample.Value(name, seed)
		content := strings.Repeat(pick(filler), random.IntN(300)) + edge + token + edge + pick(filler)
		r := s.call(t, before("Write", jsonOf(object{"file_path": "a", "content": content})), "pre-tool-use")
		if r.wantDenied(t, "vault_create_secret"); t.Failed() || strings.Contains(r.raw, token[len(token)/2:]) {
			t.Fatalf("%s with seed %d: %s", name, seed, r.raw)
		}
	}
}
