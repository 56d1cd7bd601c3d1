// Package osv asks an OSV database what is known against one release of a package.
package osv

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/ov-guard/ov/ov/internal/endpoint"
	"github.com/ov-guard/ov/shared/verdict"
)

// DefaultURL is the public database.
const DefaultURL = "https://api.osv.dev"

const (
	maxPages  = 50
	maxAnswer = 32 << 20
)

// Advisory is one record against a release.
type Advisory struct {
	ID       string
	Severity verdict.Severity
	Malware  bool
}

type record struct {
	ID, Withdrawn string
	Aliases       []string
	Severity      []struct{ Score any }
	Specific      struct{ Severity any } `json:"database_specific"`
}

type page struct {
	Vulns []record
	Next  string `json:"next_page_token"`
	// A proxy may report a failure in these, under status 200.
	Error, Message any
}

func (p page) failed() bool { return p.Error != nil || p.Message != nil }

// Query returns the advisories against a release. The ecosystem is "npm" or "PyPI".
// With an error it returns those of the pages that were read.
func Query(ctx context.Context, base, ecosystem, name, version string) ([]Advisory, error) {
	question := map[string]any{"package": map[string]string{"name": name, "ecosystem": ecosystem}, "version": version}
	var records []record
	for range maxPages {
		answer, err := endpoint.Retry(ctx, func() (page, error) { return ask(ctx, base, question) })
		records = append(records, answer.Vulns...)
		// A page may hold nothing but the next one's token.
		if err != nil || answer.Next == "" {
			return advisories(records), err
		}
		question["page_token"] = answer.Next
	}
	return advisories(records), errors.New("OSV's answer has no last page")
}

func ask(ctx context.Context, base string, question map[string]any) (page, error) {
	address, err := url.JoinPath(strings.TrimSuffix(base, "/v1/query"), "v1", "query")
	if err != nil {
		return page{}, err
	}
	body, err := json.Marshal(question)
	if err != nil {
		return page{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return page{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := endpoint.Do(request)
	if err != nil {
		return page{}, endpoint.Retryable(err, nil)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status >= 500:
		return page{}, endpoint.Retryable(endpoint.Refusal(response), response.Header)
	case status != http.StatusOK:
		return page{}, endpoint.Refusal(response)
	}
	var answer *page
	err = json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(&answer)
	if err != nil || answer == nil || answer.failed() {
		return page{}, errors.New("OSV's answer is not the JSON expected")
	}
	return *answer, nil
}

// advisories gives one entry for a flaw that several databases list, preferring a record that rates it.
func advisories(records []record) []Advisory {
	slices.SortStableFunc(records, func(a, b record) int { return int(b.rating()) - int(a.rating()) })
	var all []Advisory
	listed := map[string]bool{}
	for _, r := range records {
		if r.Withdrawn != "" {
			continue
		}
		names := r.names()
		if !slices.ContainsFunc(names, func(name string) bool { return listed[name] }) {
			severity := r.rating()
			if severity == 0 {
				severity = verdict.High // a known flaw of unknown weight is for the user to judge
			}
			all = append(all, Advisory{ID: r.ID, Severity: severity, Malware: r.malware()})
		}
		for _, name := range names {
			listed[name] = true
		}
	}
	return all
}

func (r record) malware() bool {
	return slices.ContainsFunc(r.names(), func(name string) bool { return strings.HasPrefix(name, "MAL-") })
}

func (r record) names() []string { return append([]string{r.ID}, r.Aliases...) }

func (r record) rating() verdict.Severity {
	if r.malware() {
		return verdict.Critical
	}
	label, _ := r.Specific.Severity.(string)
	var severity verdict.Severity
	if severity.UnmarshalText([]byte(strings.Replace(strings.ToLower(label), "moderate", "medium", 1))) == nil {
		return severity
	}
	for _, rated := range r.Severity {
		vector, _ := rated.Score.(string)
		severity = max(severity, cvssSeverity(vector))
	}
	return severity
}
