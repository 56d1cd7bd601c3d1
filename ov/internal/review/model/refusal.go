package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/ov-guard/ov/ov/internal/endpoint"
)

const (
	maxErrorSize = 64 << 10
	// echoLength is how much of a key makes a word an echo of it, as in "sk-abcde***wxyz".
	echoLength = 8
)

// ServerError is an answer other than 200.
type ServerError struct {
	error
	// Text is the server's own explanation, without the credentials that it was sent.
	// It may quote anything else, so Error leaves it out and the caller must redact it.
	Text   string
	status int
}

func (c *Client) refusal(response *http.Response) error {
	status := response.StatusCode
	err := ServerError{endpoint.Refusal(response), c.withoutEchoes(errorText(response)), status}
	switch {
	case status == http.StatusRequestTimeout, status == http.StatusConflict, status == http.StatusTooManyRequests,
		status >= http.StatusInternalServerError:
		return endpoint.Retryable(err, response.Header)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%w; check the key, and that it may use this model", err)
	case status == http.StatusNotFound || err.Text == "":
		return fmt.Errorf("%w; check the model's id and the base URL", err)
	}
	return err
}

// wantsFewerTokens reports whether the server found the limit on the reply too high for its model.
func (e ServerError) wantsFewerTokens() bool {
	return e.status == http.StatusBadRequest && strings.Contains(strings.ToLower(e.Text), "tokens")
}

// errorText finds the message where Anthropic, Bedrock and local servers put it. A web page has none.
func errorText(response *http.Response) string {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxErrorSize))
	// A text that is cut short could end in part of a secret, which nothing would recognise.
	if err != nil || len(body) == maxErrorSize {
		return ""
	}
	if !json.Valid(body) && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		return string(body)
	}
	var nested struct{ Error struct{ Message string } }
	var flat struct{ Error, Message, Detail string }
	// A member of another type is left empty.
	_, _ = json.Unmarshal(body, &nested), json.Unmarshal(body, &flat)
	return cmp.Or(nested.Error.Message, flat.Message, flat.Error, flat.Detail)
}

func (c *Client) withoutEchoes(text string) string {
	var pieces []string
	for _, value := range c.credentials.Values() {
		for length, at := min(echoLength, len(value)), 0; length > 0 && at+length <= len(value); at++ {
			pieces = append(pieces, value[at:at+length], "\x00")
		}
	}
	marked := strings.NewReplacer(pieces...).Replace(text)
	var kept strings.Builder
	for word := range strings.SplitAfterSeq(marked, " ") {
		if strings.Contains(word, "\x00") {
			word = "[withheld] "
		}
		kept.WriteString(word)
	}
	return kept.String()
}
