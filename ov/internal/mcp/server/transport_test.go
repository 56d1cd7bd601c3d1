package server

import (
	"strings"
	"testing"

	"github.com/ov-guard/ov/shared/dirs"
)

func TestEveryLineIsAnsweredBeforeTheServerLeaves(t *testing.T) {
	in := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize",` +
		`"params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"0"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}

{"value":"` + value + `
{"value":"` + value + `"}` + "\r" + `
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"vault_list_secrets"}}`)
	var out strings.Builder
	must(t, newServer(t.Context(), dirs.Home(t.TempDir()), t.TempDir(), "0").Run(t.Context(), newTransport(in, &out)))
	for _, want := range []string{`"id":1,"result"`, "-32700", "-32600", `"id":2,"result"`} {
		if strings.Count(out.String(), want) != 1 || strings.Contains(out.String(), value) {
			t.Errorf("want one %s, and no value, in\n%s", want, &out)
		}
	}
}

func TestAListOfNoMessagesLeavesTheSessionOpen(t *testing.T) {
	in := strings.NewReader("[]\n[1]\n" + `{"jsonrpc":"2.0","id":1,"method":"ping"}`)
	var out strings.Builder
	must(t, newServer(t.Context(), dirs.Home(t.TempDir()), t.TempDir(), "0").Run(t.Context(), newTransport(in, &out)))
	if strings.Count(out.String(), "-32600") != 2 || !strings.Contains(out.String(), `"id":1,"result"`) {
		t.Errorf("want two refusals and an answer in\n%s", &out)
	}
}
