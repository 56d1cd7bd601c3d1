// Package model asks a language model for one tool call, through Anthropic's
// Messages API, AWS Bedrock or a server that speaks the former. Where a request
// goes depends on its Config alone, never on the environment.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/ov-guard/ov/ov/internal/weburl"
)

// Backend is a kind of server.
type Backend string

// The backends.
const (
	Anthropic Backend = "anthropic"
	Bedrock   Backend = "bedrock"
	// Compatible speaks Anthropic's API, and is never sent Anthropic's key.
	Compatible Backend = "compatible"
)

// DefaultModel returns the model to use when the user names none, or "" if they must.
func (b Backend) DefaultModel() string {
	if b == Anthropic {
		return "claude-sonnet-5"
	}
	return ""
}

// KeyName is the name of the backend's key, in the vault and in the environment.
func (b Backend) KeyName() string {
	switch b {
	case Anthropic:
		return "ANTHROPIC_API_KEY"
	case Bedrock:
		return "AWS_BEARER_TOKEN_BEDROCK"
	default:
		return "OV_REVIEW_API_KEY"
	}
}

// Config says which model to ask and how to reach it.
type Config struct {
	Backend Backend `json:"backend"`
	Model   string  `json:"model"`
	// BaseURL replaces the backend's own address.
	BaseURL string `json:"base_url,omitempty"`
	Proxy   string `json:"proxy,omitempty"`
	// Region and CredentialCommand are for Bedrock. The command prints AWS's credential_process JSON.
	Region            string `json:"region,omitempty"`
	CredentialCommand string `json:"credential_command,omitempty"`
}

// Check reports what is missing or wrong, by the name of the flag that sets it.
func (c Config) Check() error {
	noAddress := c.Region == "" && c.BaseURL == ""
	badRegion := strings.Trim(c.Region, "abcdefghijklmnopqrstuvwxyz0123456789-") != ""
	switch {
	case c.Backend != Anthropic && c.Backend != Bedrock && c.Backend != Compatible:
		return errors.New("--backend must be anthropic, bedrock or compatible")
	case strings.TrimSpace(c.Model) == "":
		return fmt.Errorf("the %s backend needs --model, the id by which the server knows the model", c.Backend)
	case c.Backend == Compatible && c.BaseURL == "":
		return errors.New("the compatible backend needs --base-url, such as http://localhost:11434")
	case c.Backend != Bedrock && c.Region+c.CredentialCommand != "":
		return errors.New("--region and --credential-command are for --backend bedrock")
	case c.Backend == Bedrock && (noAddress || badRegion):
		return errors.New("the bedrock backend needs --region, such as us-east-1")
	}
	if c.BaseURL != "" {
		if err := weburl.Check(c.BaseURL); err != nil {
			return fmt.Errorf("--base-url: %w", err)
		}
		if strings.ContainsAny(c.BaseURL, "?#") {
			return errors.New("--base-url must have no query or fragment")
		}
	}
	_, err := c.proxy()
	return err
}

// proxy returns nil for a direct connection.
func (c Config) proxy() (*url.URL, error) {
	if c.Proxy == "" {
		return nil, nil
	}
	proxy, err := url.Parse(c.Proxy)
	if err != nil || proxy.Hostname() == "" || proxy.User != nil {
		return nil, errors.New("--proxy must be a URL such as http://proxy.example.com:3128, " +
			"with no user name or password")
	}
	// A proxy could read a plain request, which is only ever for this machine.
	if !strings.HasPrefix(strings.ToLower(c.URL()), "https:") {
		return nil, errors.New("--proxy is for an https:// server")
	}
	return proxy, nil
}

// URL is the address to which requests are posted.
func (c Config) URL() string {
	base := strings.TrimRight(c.BaseURL, "/")
	if c.Backend == Bedrock {
		// An id may be an ARN, whose colons PathEscape would leave.
		id := strings.ReplaceAll(url.PathEscape(c.Model), ":", "%3A")
		return cmp.Or(base, "https://bedrock-runtime."+c.Region+".amazonaws.com") + "/model/" + id + "/invoke"
	}
	// Servers' manuals give their address with and without these endings.
	base = strings.TrimSuffix(strings.TrimSuffix(base, "/v1/messages"), "/v1")
	return cmp.Or(base, "https://api.anthropic.com") + "/v1/messages"
}
