package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// ErrNoKey means that the backend needs a key and none was found.
var ErrNoKey = errors.New("there is no key for the model")

// Credentials are what a request is authorised with: a key, AWS's signing keys, or nothing.
type Credentials struct {
	// Source says where they came from, in words for the user.
	Source string

	key     string
	signing aws.Credentials
}

// Values returns the secrets in the credentials, so that they can be kept out of what is sent.
func (c Credentials) Values() []string {
	return []string{c.key, c.signing.SecretAccessKey, c.signing.SessionToken}
}

// Credentials finds the backend's credentials. stored is the vault's value for its KeyName, or "".
func (c Config) Credentials(ctx context.Context, stored string) (Credentials, error) {
	name := c.Backend.KeyName()
	signing := aws.Credentials{
		AccessKeyID:     os.Getenv("AWS_ACCESS_KEY_ID"),
		SecretAccessKey: os.Getenv("AWS_SECRET_ACCESS_KEY"),
		SessionToken:    os.Getenv("AWS_SESSION_TOKEN"),
	}
	switch inherited := strings.TrimSpace(os.Getenv(name)); {
	case c.CredentialCommand != "":
		return runCredentialCommand(ctx, c.CredentialCommand)
	case stored != "":
		return Credentials{Source: name + " in the vault", key: strings.TrimSpace(stored)}, nil
	case inherited != "":
		return Credentials{Source: name + " in the environment", key: inherited}, nil
	case c.Backend == Bedrock && signing.HasKeys():
		const source = "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY in the environment"
		return Credentials{Source: source, signing: signing}, nil
	case c.Backend == Bedrock:
		return Credentials{}, fmt.Errorf("%w; run `ov vault set --global %s`, export AWS keys, "+
			"or give --credential-command", ErrNoKey, name)
	case c.BaseURL == "":
		return Credentials{}, fmt.Errorf("%w; run `ov vault set --global %s`, or export that variable", ErrNoKey, name)
	}
	return Credentials{Source: "none"}, nil
}

// runCredentialCommand leaves what the command printed out of its errors.
func runCredentialCommand(ctx context.Context, command string) (Credentials, error) {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	// It starts outside the project, whose files must have no say in it.
	cmd.Dir, cmd.WaitDelay = "/", 100*time.Millisecond
	out, err := cmd.Output()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return Credentials{}, fmt.Errorf("%w: the credential command failed (%w); run it yourself to see why", ErrNoKey,
			err)
	}
	var printed struct{ AccessKeyID, SecretAccessKey, SessionToken string }
	if json.Unmarshal(out, &printed) != nil || printed.AccessKeyID == "" || printed.SecretAccessKey == "" {
		return Credentials{}, fmt.Errorf("%w: the credential command must print JSON with AccessKeyId and "+
			"SecretAccessKey, as `aws configure export-credentials --format process` does", ErrNoKey)
	}
	return Credentials{Source: "the credential command", signing: aws.Credentials{
		AccessKeyID: printed.AccessKeyID, SecretAccessKey: printed.SecretAccessKey, SessionToken: printed.SessionToken,
	}}, nil
}

// authorise adds the headers that the backend wants. It comes last, since a signature covers the others.
func (c *Client) authorise(request *http.Request, body []byte) error {
	key := c.credentials.key
	switch {
	case c.config.Backend == Bedrock && key == "":
		digest := sha256.Sum256(body)
		region := cmp.Or(c.config.Region, "us-east-1") // A gateway at a base URL may have none.
		keys, bodyHash := c.credentials.signing, hex.EncodeToString(digest[:])
		return v4.NewSigner().SignHTTP(request.Context(), keys, request, bodyHash, "bedrock", region, time.Now())
	case key == "":
		return nil
	}
	// Compatible servers differ in which of the two they read.
	if c.config.Backend != Bedrock {
		request.Header.Set("X-Api-Key", key)
	}
	if c.config.Backend != Anthropic {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	return nil
}
