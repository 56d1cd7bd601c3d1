package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/ov-guard/ov/ov/internal/endpoint"
)

// maxReplySize is far above what maxTokens can come to.
const maxReplySize = 1 << 20

// Client asks one model. It is safe for concurrent use.
type Client struct {
	config      Config
	credentials Credentials
	http        *http.Client
}

// NewClient returns a client for a Config that has passed Check.
func NewClient(config Config, credentials Credentials) *Client {
	return &Client{config: config, credentials: credentials, http: &http.Client{
		// The default transport takes a proxy from the environment, and a redirect would carry the key along.
		Transport:     &http.Transport{Proxy: func(*http.Request) (*url.URL, error) { return config.proxy() }},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Ask sends the prompt and returns the model's call of its tool. It retries
// what may pass, for as long as the context's deadline leaves time.
func (c *Client) Ask(ctx context.Context, prompt Prompt) (Reply, error) {
	reply, err := c.askWithin(ctx, prompt, maxTokens)
	if refusal, ok := errors.AsType[ServerError](err); ok && refusal.wantsFewerTokens() {
		return c.askWithin(ctx, prompt, smallModelTokens)
	}
	return reply, err
}

func (c *Client) askWithin(ctx context.Context, prompt Prompt, tokens int) (Reply, error) {
	body, err := prompt.encode(c.config, tokens)
	if err != nil {
		return Reply{}, err
	}
	answer, err := endpoint.Retry(ctx, func() ([]byte, error) { return c.post(ctx, body) })
	if err != nil {
		return Reply{}, err
	}
	return parseReply(answer, prompt.Tool.Name)
}

func (c *Client) post(ctx context.Context, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.config.URL(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.config.Backend != Bedrock {
		request.Header.Set("Anthropic-Version", "2023-06-01")
	}
	if err := c.authorise(request, body); err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, endpoint.Retryable(fmt.Errorf("cannot reach %s: %w", c.config.URL(), errors.Unwrap(err)), nil)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, c.refusal(response)
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxReplySize))
	if err != nil {
		return nil, endpoint.Retryable(fmt.Errorf("the reply broke off: %w", err), nil)
	}
	return answer, nil
}
