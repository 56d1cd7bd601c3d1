package review_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/ov/internal/review"
	"github.com/ov-guard/ov/ov/internal/review/model"
	"github.com/ov-guard/ov/shared/verdict"
)

func TestEveryKindOfPromptFromTheUserIsSent(t *testing.T) {
	f := newFixture(t)
	sources := map[string]bool{"queued": true, "suggestion_accepted": true, "sdk": true, "system": false}
	for source := range sources {
		f.record(object{"type": "user", "promptSource": source, "message": object{"content": "from " + source}})
	}
	f.bash("make")
	sent := strings.Join(f.sent(), "")
	for source, want := range sources {
		if strings.Contains(sent, "from "+source) != want {
			t.Errorf("a prompt from %s: sent is not %v", source, want)
		}
	}
}

func TestASmallModelIsAskedForFewerTokens(t *testing.T) {
	f := newFixture(t)
	f.handle(func(w http.ResponseWriter, _ *http.Request, body string) {
		if !strings.Contains(body, `"max_tokens":2048`) {
			http.Error(w, "max_tokens is above 4096", http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, message("tool_use", call("allow", "Routine.")))
	})
	if a := f.bash("make"); a.Decision != verdict.Allow || len(f.sent()) != 2 {
		t.Errorf("%+v", a)
	}
}

func TestTheServersErrorIsShownWithoutSecrets(t *testing.T) {
	f := newFixture(t)
	key, token := "plain-words-of-a-made-up-login", sample.Value(sample.GitHub, 1)
	t.Setenv(model.Compatible.KeyName(), key)
	text := "credit is too low\x1b[2J for " + key + " (" + key[:10] + "***) and " + token
	for _, body := range []string{
		marshal(object{"type": "error", "error": object{"message": text}}),
		marshal(object{"message": text}),
		marshal(object{"error": text}),
		text,
	} {
		f.handle(func(w http.ResponseWriter, _ *http.Request, _ string) { http.Error(w, body, http.StatusBadRequest) })
		conn, err := review.Connect(t.Context(), f.settings.Config, f.home, f.project)
		f.must(err)
		_, err = conn.Evaluate(t.Context(), f.settings)
		shown := fmt.Sprint(err)
		leaks := strings.Contains(shown, key[:10]) || strings.Contains(shown, token) || strings.Contains(shown, "\x1b")
		if leaks || !strings.Contains(shown, "credit is too low") {
			t.Errorf("the error is %q", shown)
		}
	}
}
