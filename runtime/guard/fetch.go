package guard

import (
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

func fetch(c *call) []verdict.Verdict { return c.apply(hookcmd.Fetch) }

var fetchRules = []Rule{{
	ID: "fetch-internal", Guard: hookcmd.Fetch, Decision: verdict.Ask,
	Summary: "This would fetch a page from this machine or from a private network, and hand it to the model.",
	SafeWay: "Fetch a public address, or use curl for a server of your own.",
	Stops: []string{
		"WebFetch http://192.168.1.1/", "WebFetch http://0x7f.1:8080/", "WebFetch https://wiki.example.internal/",
	},
	Passes: []string{"WebFetch https://10.example.com/", "curl http://localhost:3000/health"},
	breaks: func(t touch) bool { return t.How == effect.Browse && location.ReachOf(t.Host) != location.Public },
}}
