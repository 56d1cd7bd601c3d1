package osv

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/ov-guard/ov/shared/verdict"
)

// query asks a database that has these pages, by their tokens. A page that it lacks is a failure.
func query(t *testing.T, pages map[string]string) ([]Advisory, error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var question struct {
			Package map[string]string
			Version string
			Token   string `json:"page_token"`
		}
		err := json.NewDecoder(r.Body).Decode(&question)
		page, ok := pages[question.Token]
		asked := r.URL.Path + " " + question.Package["ecosystem"] + question.Package["name"] + question.Version
		if err != nil || !ok || asked != "/v1/query npmdemo1.0.0" {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(w, page)
	}))
	defer server.Close()
	return Query(t.Context(), server.URL, "npm", "demo", "1.0.0")
}

func TestQueryFollowsEveryPage(t *testing.T) {
	got, err := query(t, map[string]string{
		"": `{"next_page_token": "2"}`,
		"2": `{"vulns": [{"id": "PYSEC-1", "aliases": ["CVE-1"]}, {"id": "PYSEC-2"},
			{"id": "GHSA-0", "withdrawn": "2025"}], "next_page_token": "3"}`,
		"3": `{"vulns": [{"id": "GHSA-1", "aliases": ["CVE-1"], "database_specific": {"severity": "MODERATE"}},
			{"id": "MAL-1"}]}`,
	})
	want := []Advisory{
		{"MAL-1", verdict.Critical, true},
		{"GHSA-1", verdict.Medium, false},
		{"PYSEC-2", verdict.High, false},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestNoAnswerIsNotClean(t *testing.T) {
	for name, pages := range map[string]map[string]string{
		"down":          {},
		"not JSON":      {"": "<html>"},
		"null":          {"": "null"},
		"lost page":     {"": `{"next_page_token": "2"}`},
		"endless pages": {"": `{"next_page_token": "2"}`, "2": `{"next_page_token": "2"}`},
	} {
		if _, err := query(t, pages); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestAnOutageIsRetried(t *testing.T) {
	for failures, answered := range map[int]bool{1: true, 9: false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if failures--; failures >= 0 {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			_, _ = io.WriteString(w, `{"vulns": [{"id": "MAL-1"}]}`)
		}))
		got, err := Query(t.Context(), server.URL, "npm", "demo", "1.0.0")
		server.Close()
		if (err == nil) != answered || (len(got) == 1) != answered {
			t.Errorf("got %v, %v; want an answer: %v", got, err, answered)
		}
	}
}

func TestRatings(t *testing.T) {
	const vector = `"severity": [{"score": "CVSS:3.1/`
	for fields, want := range map[string]verdict.Severity{
		vector + `AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}]`: verdict.Critical, // 9.8
		vector + `AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H"}]`: verdict.High,     // 8.8
		vector + `AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N"}]`: verdict.Medium,   // 6.1
		vector + `AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:N/A:N"}]`: verdict.Low,      // 3.7
		vector + `AV:N"}]`: verdict.High,
		`"aliases": ["MAL-1"], "database_specific": {"severity": "LOW"}`: verdict.Critical,
	} {
		got, err := queryAnswered(t, `{"vulns": [{"id": "X-1", `+fields+`}]}`)
		if err != nil || len(got) != 1 || got[0].Severity != want {
			t.Errorf("%s: got %v, %v", fields, got, err)
		}
	}
}

func TestAFailureUnderStatus200IsNoAnswer(t *testing.T) {
	for _, body := range []string{`{"code": 3, "message": "no"}`, `{"error": {}}`} {
		if _, err := queryAnswered(t, body); err == nil {
			t.Errorf("%s was taken for a clean answer", body)
		}
	}
}

func queryAnswered(t *testing.T, body string) ([]Advisory, error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(body))
	}))
	defer server.Close()
	return Query(t.Context(), server.URL, "npm", "demo", "1.0.0")
}
