package otlp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/ov-guard/ov/ov/internal/endpoint"
	"github.com/ov-guard/ov/ov/internal/policy"
	"github.com/ov-guard/ov/ov/internal/weburl"
)

const (
	logsPath = "/v1/logs"
	// patience is the time in which a batch is retried. After that, the next export resumes.
	patience = 15 * time.Second
	maxReply = 64 << 10
)

// errRefused marks a request that must not be sent again.
var errRefused = errors.New("the records were refused")

// Collector is an OTLP/HTTP receiver.
type Collector struct {
	// Endpoint is its base URL, or the full URL of its logs.
	Endpoint string
	Headers  map[string]string
	// Summaries has it told what each call was.
	Summaries bool
}

// Collectors returns where a policy exports the log to.
func Collectors(stack policy.Stack) []Collector {
	var collectors []Collector
	for _, log := range stack.Exports() {
		collectors = append(collectors, Collector{log.Endpoint, log.Headers, log.Summaries})
	}
	return collectors
}

// address returns the URL to post to.
func (c Collector) address() (string, error) {
	u, err := endpoint.Parse(c.Endpoint)
	if err != nil {
		return "", err
	}
	if u.Path = strings.TrimSuffix(u.Path, "/"); !strings.HasSuffix(u.Path, logsPath) {
		u.Path += logsPath
	}
	return u.String(), nil
}

// deliver sends one batch, and returns how many of its records the collector rejected for good.
func (c Collector) deliver(address string, body []byte) (rejected int, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return endpoint.Retry(ctx, func() (int, error) { return c.post(address, body) })
}

func (c Collector) post(address string, body []byte) (rejected int, err error) {
	request, err := http.NewRequest(http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	for name, value := range c.Headers {
		request.Header.Set(name, value)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := endpoint.Do(request)
	if err != nil {
		return 0, err
	}
	reply, _ := io.ReadAll(io.LimitReader(response.Body, maxReply))
	_ = response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK, http.StatusAccepted, http.StatusNoContent:
		return rejectedIn(reply, response)
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return 0, endpoint.Retryable(endpoint.Refusal(response), response.Header)
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge:
		return 0, fmt.Errorf("%w: %w", errRefused, endpoint.Refusal(response))
	}
	return 0, endpoint.Refusal(response)
}

func rejectedIn(reply []byte, response *http.Response) (int, error) {
	// A hotel's log-in page or a web server's front page answers 200 too, and has stored nothing.
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		address := weburl.Display(response.Request.URL.String())
		return 0, errors.New(address + " answered with a web page, so it is not a collector")
	}
	var answer struct {
		PartialSuccess struct{ RejectedLogRecords json.Number }
	}
	_ = json.Unmarshal(reply, &answer) // An empty reply is a full success.
	rejected, _ := strconv.Atoi(answer.PartialSuccess.RejectedLogRecords.String())
	return max(0, rejected), nil
}
