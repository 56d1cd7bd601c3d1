// Package endpoint talks to the servers that a policy or the reviewer names. It keeps
// credentials off unencrypted connections, away from other hosts and out of errors.
package endpoint

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/ov-guard/ov/ov/internal/weburl"
)

const (
	timeout      = 30 * time.Second
	maxRedirects = 5
)

// Do sends a request. Only a GET follows redirects, and its Authorization
// header goes to the first server alone: net/http would also send it to a
// subdomain, to another port, and from HTTPS to HTTP.
func Do(request *http.Request) (*http.Response, error) {
	client := http.Client{Timeout: timeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		first := via[0]
		switch {
		case first.Method != http.MethodGet:
			return http.ErrUseLastResponse
		case len(via) > maxRedirects:
			return errors.New("the server redirects too many times")
		case weburl.Check(next.URL.Scheme+"://"+next.URL.Host) != nil, first.URL.Scheme == "https" && next.URL.Scheme != "https":
			return errors.New("the server redirects to an address that is not https://")
		case next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host:
			next.Header.Del("Authorization")
		}
		next.Header.Del("Referer")
		return nil
	}}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("cannot reach %s: %w", weburl.Display(request.URL.String()), failure.Err)
	}
	return response, err
}

// Refusal is the error for an answer other than the one hoped for. It leaves out all that the server wrote.
func Refusal(response *http.Response) error {
	address := weburl.Display(response.Request.URL.String())
	return fmt.Errorf("%s answered %d %s", address, response.StatusCode, http.StatusText(response.StatusCode))
}

// Parse returns an address that weburl.Check accepts. The error does not repeat it.
func Parse(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if refusal := weburl.Check(address); refusal != nil || err == nil {
		return u, refusal
	}
	return nil, errors.New("the URL has a % that starts no escape; write it as %25")
}
