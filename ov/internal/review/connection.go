package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/ov-guard/ov/ov/internal/review/model"
	"github.com/ov-guard/ov/ov/internal/vault"
	"github.com/ov-guard/ov/shared/dirs"
	"github.com/ov-guard/ov/shared/verdict"
)

// maxReason bounds the words of the model's that reach the agent.
const maxReason = 500

// Connection is a model with the credentials for it.
type Connection struct {
	// KeySource says where the key was found.
	KeySource string

	client *model.Client
	// secrets are the values that ov knows of, which must not be sent whatever they look like.
	secrets []string
}

// Connect finds the credentials for a model. It sends nothing.
func Connect(ctx context.Context, config model.Config, home dirs.Home, project string) (*Connection, error) {
	stored, err := readVault(ctx, home, project)
	if err != nil {
		return nil, err
	}
	var conn Connection
	var key string
	for _, secret := range stored {
		// A project's own key of that name is for the project's code.
		if secret.Scope == vault.Global && secret.Env == "" && secret.Name == config.Backend.KeyName() {
			key = secret.Value
		}
		if !secret.Setting {
			conn.secrets = append(conn.secrets, secret.Value)
		}
	}
	credentials, err := config.Credentials(ctx, key)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	conn.KeySource, conn.client = credentials.Source, model.NewClient(config, credentials)
	conn.secrets = append(conn.secrets, credentials.Values()...)
	return &conn, nil
}

// readVault gives up on a keychain that hangs past the deadline.
func readVault(ctx context.Context, home dirs.Home, project string) (vault.Secrets, error) {
	var secrets vault.Secrets
	done := make(chan error, 1)
	go func() {
		var err error
		secrets, err = vault.At(home).Read(vault.Project(project), vault.Global)
		done <- err
	}()
	select {
	case err := <-done:
		return secrets, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// ask puts a question to the model.
func (c *Connection) ask(ctx context.Context, q question, r redactor) Outcome {
	start := time.Now()
	reply, err := c.client.Ask(ctx, q.prompt())
	var o Outcome
	if err == nil {
		o, err = readVerdict(reply.Input)
	}
	if err != nil {
		o = failure(err)
	} else {
		o.Reason = quotable(o.Reason, r)
	}
	if refusal, ok := errors.AsType[model.ServerError](err); ok && refusal.Text != "" {
		o.Reason += ". The server said: " + quotable(refusal.Text, r)
	}
	o.Usage = &verdict.Usage{
		LatencyMS:    time.Since(start).Milliseconds(),
		InputTokens:  reply.InputTokens,
		OutputTokens: reply.OutputTokens,
	}
	return o
}

// quotable makes one short line, with no secret and no control character, of what a model or its server wrote.
func quotable(text string, r redactor) string {
	words := strings.FieldsFunc(r.text(text), func(c rune) bool { return c == ' ' || !unicode.IsPrint(c) })
	return clip(strings.Join(words, " "), maxReason)
}

// readVerdict validates the arguments of the verdict tool, which no server is trusted to have done.
func readVerdict(input json.RawMessage) (Outcome, error) {
	var fields map[string]any // A struct would also take "DECISION".
	_ = json.Unmarshal(input, &fields)
	reason, _ := fields["reason"].(string)
	switch decision := fields["decision"]; {
	case decision == "allow":
		return Outcome{Decision: verdict.Allow, Rule: ruleModel, Reason: reason}, nil
	case decision == "deny" && strings.TrimSpace(reason) != "":
		return Outcome{Decision: verdict.Deny, Rule: ruleModel, Reason: reason}, nil
	case decision == "unsure":
		return leave("unsure", reason), nil
	}
	return Outcome{}, fmt.Errorf("%w: it must be allow, unsure, or deny with a reason", model.ErrMalformed)
}
