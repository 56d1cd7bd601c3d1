package model

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const goodReply = `{"content":[{"type":"thinking","thinking":"Hm."},{"type":"text","text":"So:"},{"type":"tool_use",` +
	`"name":"verdict","input":{"a":1}}],
"stop_reason":"tool_use","usage":{"input_tokens":7,"output_tokens":3}}`

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// setEnvironment leaves only the given ones of the variables that hold keys.
func setEnvironment(t *testing.T, env map[string]string) {
	t.Helper()
	variables := []string{
		Anthropic.KeyName(),
		Bedrock.KeyName(),
		Compatible.KeyName(),
		"AWS_ACCESS_KEY_ID",
		"AWS_SECRET_ACCESS_KEY",
		"AWS_SESSION_TOKEN",
	}
	for _, name := range variables {
		t.Setenv(name, env[name])
	}
}

func ask(ctx context.Context, config Config, credentials Credentials) (Reply, error) {
	return NewClient(config, credentials).Ask(ctx, Prompt{
		System: "rules",
		User:   "question",
		Tool:   Tool{Name: "verdict", Schema: json.RawMessage(`{}`)},
	})
}

// sent returns the one request that asking makes.
func sent(t *testing.T, config Config, stored string) (request *http.Request, body []byte) {
	t.Helper()
	config.BaseURL = serve(t, func(w http.ResponseWriter, r *http.Request) {
		request = r
		body, _ = io.ReadAll(r.Body)
		fmt.Fprint(w, goodReply)
	})
	credentials, err := config.Credentials(t.Context(), stored)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := ask(t.Context(), config, credentials)
	if err != nil || string(reply.Input) != `{"a":1}` || reply.InputTokens != 7 || reply.OutputTokens != 3 {
		t.Fatalf("Ask = %+v, %v", reply, err)
	}
	return request, body
}

func TestURL(t *testing.T) {
	for want, config := range map[string]Config{
		"https://api.anthropic.com/v1/messages": {Backend: Anthropic},
		"http://localhost:1/v1/messages":        {Backend: Compatible, BaseURL: "http://localhost:1/"},
		"http://localhost:2/api/v1/messages":    {Backend: Compatible, BaseURL: "http://localhost:2/api/v1/"},
		"http://localhost:3/v1/messages":        {Backend: Anthropic, BaseURL: "http://localhost:3/v1/messages"},

		"https://bedrock-runtime.eu-west-1.amazonaws.com/model/arn%3Aaws%3Aprofile%2Fm/invoke": {
			Backend: Bedrock,
			Region:  "eu-west-1",
			Model:   "arn:aws:profile/m",
		},
	} {
		if got := config.URL(); got != want {
			t.Errorf("URL of %+v = %s, want %s", config, got, want)
		}
	}
}

func TestCheckNamesTheFlag(t *testing.T) {
	for _, c := range []struct {
		want   string
		config Config
	}{
		{"--backend", Config{Backend: "openai", Model: "m"}},
		{"--model", Config{Backend: Bedrock, Region: "us-east-1"}},
		{"--region", Config{Backend: Bedrock, Model: "m"}},
		{"--region", Config{Backend: Bedrock, Model: "m", Region: "example.com/"}},
		{"--region", Config{Backend: Anthropic, Model: "m", Region: "us-east-1"}},
		{"--base-url", Config{Backend: Compatible, Model: "m"}},
		{"--base-url", Config{Backend: Anthropic, Model: "m", BaseURL: "http://example.com"}},
		{"--base-url", Config{Backend: Anthropic, Model: "m", BaseURL: "https://example.com/?a=b"}},
		{"--proxy", Config{Backend: Anthropic, Model: "m", Proxy: "proxy"}},
		{
			"--proxy",
			Config{Backend: Anthropic, Model: "m", BaseURL: "http://localhost:1", Proxy: "http://proxy.example.com"},
		},
	} {
		if err := c.config.Check(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Check of %+v = %v, want an error about %s", c.config, err, c.want)
		}
	}
}

func TestEachBackendGetsItsOwnKey(t *testing.T) {
	all := map[string]string{Anthropic.KeyName(): "one", Bedrock.KeyName(): "two", Compatible.KeyName(): "three"}
	for _, c := range []struct {
		backend                       Backend
		env                           map[string]string
		stored, apiKey, authorization string
	}{
		{Anthropic, all, "", "one", ""},
		{Anthropic, all, "stored\n", "stored", ""},
		{Anthropic, nil, "", "", ""},
		{Bedrock, all, "", "", "Bearer two"},
		{Compatible, all, "", "three", "Bearer three"},
		{Compatible, map[string]string{Anthropic.KeyName(): "one"}, "", "", ""},
	} {
		setEnvironment(t, c.env)
		r, _ := sent(t, Config{Backend: c.backend, Model: "m"}, c.stored)
		if r.Header.Get("X-Api-Key") != c.apiKey || r.Header.Get("Authorization") != c.authorization {
			t.Errorf("%+v sent the headers %v", c, r.Header)
		}
	}
}

func TestBodies(t *testing.T) {
	setEnvironment(t, nil)
	const shared = `"system":"rules","tool_choice":{"type":"auto"},"tools":[{"name":"verdict","description":"",` +
		`"input_schema":{}}]}`
	const messages = `"max_tokens":16000,"messages":[{"content":"question","role":"user"}],`

	r, body := sent(t, Config{Backend: Anthropic, Model: "m"}, "key")
	unversioned := r.Header.Get("Anthropic-Version") != "2023-06-01"
	if string(body) != `{`+messages+`"model":"m",`+shared || r.RequestURI != "/v1/messages" || unversioned {
		t.Errorf("Anthropic got %s %v %s", r.RequestURI, r.Header, body)
	}
	r, body = sent(t, Config{Backend: Bedrock, Model: "us.m-v1:0"}, "key")
	forBedrock := `{"anthropic_version":"bedrock-2023-05-31",` + messages + shared
	if string(body) != forBedrock || r.RequestURI != "/model/us.m-v1%3A0/invoke" {
		t.Errorf("Bedrock got %s %s", r.RequestURI, body)
	}
}

// signature works out Signature Version 4 from a request as it arrived, as AWS does.
func signature(r *http.Request, body []byte, secret, scope, signedHeaders string) string {
	r.Header.Set("Host", r.Host)
	canonical := "POST\n" + strings.ReplaceAll(r.RequestURI, "%", "%25") + "\n\n"
	for name := range strings.SplitSeq(signedHeaders, ";") {
		canonical += name + ":" + r.Header.Get(name) + "\n"
	}
	canonical += fmt.Sprintf("\n%s\n%x", signedHeaders, sha256.Sum256(body))
	text := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", r.Header.Get("X-Amz-Date"), scope,
		sha256.Sum256([]byte(canonical)))

	key := []byte("AWS4" + secret)
	for _, part := range append(strings.Split(scope, "/"), text) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return fmt.Sprintf("%x", key)
}

func TestBedrockSignature(t *testing.T) {
	for command, env := range map[string]map[string]string{
		"": {"AWS_ACCESS_KEY_ID": "id", "AWS_SECRET_ACCESS_KEY": "s", "AWS_SESSION_TOKEN": "t"},
		`echo '{"Version":1,"AccessKeyId":"id","SecretAccessKey":"s","SessionToken":"t"}'`: {
			Bedrock.KeyName(): "unused",
		},
	} {
		setEnvironment(t, env)
		r, body := sent(t, Config{
			Backend:           Bedrock,
			Model:             "arn:aws:profile/m:0",
			Region:            "eu-west-1",
			CredentialCommand: command,
		}, "")
		scope := r.Header.Get("X-Amz-Date")[:8] + "/eu-west-1/bedrock/aws4_request"
		const headers = "content-length;content-type;host;x-amz-date;x-amz-security-token"
		want := "AWS4-HMAC-SHA256 Credential=id/" + scope + ", SignedHeaders=" + headers + ", Signature=" + signature(r,
			body, "s", scope, headers)
		if got := r.Header.Get("Authorization"); got != want {
			t.Errorf("with the command %q:\n got %s\nwant %s", command, got, want)
		}
	}
}

func TestMissingCredentials(t *testing.T) {
	setEnvironment(t, nil)
	for _, config := range []Config{
		{Backend: Anthropic},
		{Backend: Bedrock},
		{Backend: Bedrock, CredentialCommand: "echo printed; echo printed >&2; exit 3"},
		{Backend: Bedrock, CredentialCommand: "echo printed"},
	} {
		_, err := config.Credentials(t.Context(), "")
		if !errors.Is(err, ErrNoKey) || strings.Contains(err.Error(), "printed") {
			t.Errorf("Credentials of %+v: %v", config, err)
		}
	}
}

func TestRetries(t *testing.T) {
	for _, c := range []struct {
		status     int
		retryAfter string
		failures   int32
		attempts   int32
	}{
		{408, "", 1, 2}, {409, "", 1, 2}, {429, "0.01", 1, 2}, {529, "", 2, 3}, {500, "", 9, 3},
		{400, "", 9, 1}, {401, "", 9, 1}, {307, "", 9, 1},
		{429, "3000", 9, 1}, {503, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat), 9, 1},
	} {
		t.Run(fmt.Sprint(c.status), func(t *testing.T) {
			t.Parallel()
			var attempts atomic.Int32
			url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				if attempts.Add(1) <= c.failures {
					w.Header().Set("Retry-After", c.retryAfter)
					w.Header().Set("Location", "/elsewhere")
					w.WriteHeader(c.status)
				}
				fmt.Fprint(w, goodReply)
			})
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			_, err := ask(ctx, Config{Backend: Compatible, BaseURL: url}, Credentials{})
			if attempts.Load() != c.attempts || (err == nil) != (c.attempts > c.failures) {
				t.Errorf("%d attempts and the error %v, want %d", attempts.Load(), err, c.attempts)
			}
		})
	}
}

func TestProxyIsTheConfiguredOne(t *testing.T) {
	var target atomic.Value
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) {
		target.Store(r.Method + " " + r.Host)
		w.WriteHeader(http.StatusForbidden)
	})
	_, err := ask(t.Context(), Config{
		Backend: Compatible,
		BaseURL: "https://model.invalid",
		Proxy:   proxy,
	}, Credentials{})
	if err == nil || target.Load() != "CONNECT model.invalid:443" {
		t.Errorf("the proxy got %v, and the error is %v", target.Load(), err)
	}
}

func FuzzParseReply(f *testing.F) {
	f.Add([]byte(goodReply))
	f.Add([]byte(strings.Replace(goodReply, `"stop_reason":"tool_use"`, `"stop_reason":"max_tokens"`, 1)))
	f.Add([]byte(`{"content":[null],"stop_reason":"end_turn"}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		reply, err := parseReply(body, "verdict")
		if (err == nil) != json.Valid(reply.Input) {
			t.Errorf("the input is %q beside the error %v", reply.Input, err)
		}
	})
}
