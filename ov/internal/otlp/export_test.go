package otlp

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/verdict"
)

// receiver answers with its statuses in turn, and then with 200 and its reply.
type receiver struct {
	sync.Mutex
	statuses           []int
	reply              string
	requests, accepted int
}

func setUp(t *testing.T, records int, r *receiver) (dirs.Home, Collector) {
	home := dirs.Home(t.TempDir())
	for i := range records {
		record, _ := audit.NewRecord(&event.Event{CallID: strconv.Itoa(i)}, []verdict.Verdict{
			{Decision: verdict.Deny, Fingerprints: []string{"private"}},
		})
		if err := audit.Of(home).Append(record); err != nil {
			t.Fatal(err)
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.Lock()
		defer r.Unlock()
		body, _ := io.ReadAll(request.Body)
		misdirected := request.URL.Path != "/otel/v1/logs" || request.Header.Get("X-Team") != "a"
		if misdirected || strings.Contains(string(body), "private") {
			t.Errorf("request to %s with %v", request.URL, request.Header)
		}
		if r.requests++; r.requests <= len(r.statuses) && r.statuses[r.requests-1] != http.StatusOK {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(r.statuses[r.requests-1])
			return
		}
		r.accepted += strings.Count(string(body), "log.record.uid")
		_, _ = io.WriteString(w, r.reply)
	}))
	t.Cleanup(server.Close)
	return home, Collector{Endpoint: server.URL + "/otel/", Headers: map[string]string{"X-Team": "a"}}
}

func TestASummaryIsExportedOnlyOnRequest(t *testing.T) {
	for _, wanted := range []bool{false, true} {
		body, err := Sender{}.payload([]audit.Record{{Summary: "make deploy", Reason: "private"}}, wanted)
		summarised := strings.Contains(string(body), "make deploy")
		if err != nil || summarised != wanted || strings.Contains(string(body), "private") {
			t.Errorf("summaries %v: %s %v", wanted, body, err)
		}
	}
}

func TestResumes(t *testing.T) {
	r := &receiver{statuses: []int{200, 500, 307, 503}}
	home, c := setUp(t, batchSize+7, r)
	for i, want := range []struct {
		sent, requests int
		failure        string
	}{{batchSize, 2, "500"}, {0, 3, "307"}, {7, 5, ""}, {0, 5, ""}} {
		count, err := c.Export(home, Sender{})
		if count.Sent != want.sent || r.requests != want.requests || (err == nil) != (want.failure == "") ||
			!strings.Contains(c.LastError(home), want.failure) || err == nil && c.LastError(home) != "" {
			t.Errorf("export %d: %+v after %d requests, %v", i, count, r.requests, err)
		}
	}
}

func TestParallelExportsSendEachRecordOnce(t *testing.T) {
	r := &receiver{}
	home, c := setUp(t, 20, r)
	var exports sync.WaitGroup
	for range 4 {
		exports.Go(func() { _, _ = c.Export(home, Sender{}) })
	}
	if exports.Wait(); r.accepted != 20 {
		t.Errorf("%d records arrived", r.accepted)
	}
}

func TestPartialSuccessIsNotRetried(t *testing.T) {
	r := &receiver{reply: `{"partialSuccess":{"rejectedLogRecords":"2"}}`}
	home, c := setUp(t, 3, r)
	first, err := c.Export(home, Sender{})
	second, _ := c.Export(home, Sender{})
	if err != nil || first.Sent != 3 || first.Rejected != 2 || second.Sent != 0 {
		t.Error(first, second, err)
	}
}

func TestWebPageIsNoCollector(t *testing.T) {
	home, c := setUp(t, 1, &receiver{reply: "<html>Sign in"})
	if count, err := c.Export(home, Sender{}); err == nil || count.Sent > 0 {
		t.Error(count, err)
	}
}

func TestStoredProgress(t *testing.T) {
	home, c := setUp(t, 1, &receiver{})
	address, _ := c.address()
	fixture, err := os.ReadFile("testdata/progress.json")
	if err != nil || statefile.Write(progressPath(home, address), fixture) != nil {
		t.Fatal("cannot place the fixture", err)
	}
	if c.LastError(home) != "the collector is away" {
		t.Fatal(err, c.LastError(home))
	}
	_ = statefile.Write(progressPath(home, address), []byte(`{"version":2}`))
	if _, err := c.Export(home, Sender{}); err == nil || !strings.Contains(err.Error(), "update ov") {
		t.Error(err)
	}
}
