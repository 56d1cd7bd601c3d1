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
