package otlp

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/ov-guard/ov/ov/internal/statefile"
)

// picky is a collector that answers by what a request holds, and minds being sent a refused one again.
type picky struct {
	status             func(body string, records int) int
	requests, accepted int
}

func (p *picky) serve(t *testing.T) Collector {
	refused := map[string]bool{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		body := string(raw)
		records := strings.Count(body, "tool_use_id")
		status := p.status(body, records)
		p.requests++
		switch {
		case status == http.StatusOK:
			p.accepted += records
		case status == http.StatusTooManyRequests:
			w.Header().Set("Retry-After", "120")
		case refused[body]:
			t.Errorf("a refused batch of %d came again", records)
		case status < http.StatusInternalServerError:
			refused[body] = true
		}
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	return Collector{Endpoint: server.URL}
}

func TestOnlyBadRecordsAreDropped(t *testing.T) {
	const total = batchSize + 30
	home, _ := setUp(t, total, &receiver{})
	p := &picky{}
	p.status = func(body string, records int) int {
		switch {
		case p.requests == 2: // An outage in the middle of the search.
			return http.StatusInternalServerError
		case records > 100:
			return http.StatusRequestEntityTooLarge
		case strings.Contains(body, `"stringValue":"0"`), strings.Contains(body, `"stringValue":"317"`):
			return http.StatusBadRequest
		}
		return http.StatusOK
	}
	c := p.serve(t)
	if _, err := c.Export(home, Sender{}); err == nil {
		t.Fatal("the outage was not reported")
	}
	count, err := c.Export(home, Sender{})
	if err != nil || len(count.Dropped) != 2 || p.accepted != total-2 || p.requests > 60 {
		t.Fatalf("%+v, %v; %d arrived in %d requests", count, err, p.accepted, p.requests)
	}
	if loss := c.RecentLoss(home); !strings.Contains(loss, "2 of") || !strings.Contains(loss, count.Dropped[1]) {
		t.Errorf("the loss is told as %q", loss)
	}
}

func TestACollectorThatRefusesAllCostsNoRecord(t *testing.T) {
	home, _ := setUp(t, 40, &receiver{})
	answer := http.StatusBadRequest
	p := &picky{status: func(string, int) int { return answer }}
	c := p.serve(t)
	for range 3 {
		if count, err := c.Export(home, Sender{}); err == nil || count.Dropped != nil {
			t.Fatal(count, err)
		}
	}
	answer = http.StatusOK
	if _, err := c.Export(home, Sender{}); err != nil || p.accepted != 40 || c.RecentLoss(home) != "" {
		t.Error(p.accepted, err)
	}
}

func TestRetryAfterHoldsAcrossExports(t *testing.T) {
	home, _ := setUp(t, 3, &receiver{})
	answer := http.StatusTooManyRequests
	p := &picky{status: func(string, int) int { return answer }}
	c := p.serve(t)
	for range 2 {
		_, err := c.Export(home, Sender{})
		if err == nil || !strings.Contains(err.Error(), "nothing before") || p.requests != 1 {
			t.Fatal(p.requests, err)
		}
		answer = http.StatusOK
	}
	saved := c.savedProgress(home)
	saved.NotBefore = saved.NotBefore.Add(-2 * time.Minute)
	if err := statefile.Save(progressPath(home, c.Endpoint+logsPath), formatVersion, &saved); err != nil {
		t.Fatal(err)
	}
	if count, err := c.Export(home, Sender{}); err != nil || count.Sent != 3 {
		t.Error(count, err)
	}
}
