package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// What the linked packages may allocate before a hook, and before any other command. Each 4 KB is a page fault.
const (
	maxBeforeHook = 170 << 10
	maxBeforeMain = 280 << 10
)

func TestStartUpStaysSmall(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "ov")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	started := regexp.MustCompile(`(?m)^init (\S+) .* (\d+) bytes`)
	for args, bound := range map[string]int{"hook claude-code pre-tool-use": maxBeforeHook, "--help": maxBeforeMain} {
		run := exec.Command(binary, strings.Fields(args)...)
		run.Env, run.Dir = []string{"GODEBUG=inittrace=1"}, t.TempDir()
		trace, err := run.CombinedOutput()
		if err != nil {
			t.Fatal(err)
		}
		total := 0
		for _, line := range started.FindAllStringSubmatch(string(trace), -1) {
			size, _ := strconv.Atoi(line[2])
			total += size
			if strings.HasPrefix(line[1], workspace) && size > 1<<10 {
				t.Errorf("%s allocates %d bytes before main; make its variables plain data", line[1], size)
			}
		}
		if total == 0 || total > bound {
			t.Errorf("%d bytes are allocated before `ov %s`, and the bound is %d", total, args, bound)
		}
	}
}

func TestHooksDoNotWaitForTheNetworkStack(t *testing.T) {
	for _, pkg := range goList(t, "ov/internal/early", "-deps") {
		if pkg == "net" || pkg == "net/url" {
			t.Errorf("a hook waits for %s, and so for all that imports it; see package early", pkg)
		}
	}
}

func TestSlowStartersAreNotLinked(t *testing.T) {
	for _, pkg := range goList(t, "ov", "-deps") {
		for banned, why := range map[string]string{
			"github.com/mark3labs/mcp-go":            "it makes a start 5.8x an empty program",
			"github.com/aws/aws-sdk-go-v2/config":    "3.1x; `aws configure export-credentials` does its work",
			"github.com/anthropics/anthropic-sdk-go": "2.4x, for one request",
			"go.opentelemetry.io":                    "it registers protobuf types before main",
			"google.golang.org/protobuf":             "it registers types before main",
			"testing":                                "only tests need it",
			workspace + "detectors/secret/sample":    "only tests need it",
			workspace + "detectors/secret/rules":     "the tables are generated from it",
		} {
			if pkg == banned || strings.HasPrefix(pkg, banned+"/") {
				t.Errorf("ov links %s: %s", pkg, why)
			}
		}
	}
}
