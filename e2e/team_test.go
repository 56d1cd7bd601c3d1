//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/plog/plogotlp"

	"github.com/ov-guard/ov/e2e/harness"
)

const savedBundle = "~/.local/share/ov/team.bundle"

// teamServer serves a bundle over HTTPS to those who have its token.
type teamServer struct {
	sync.Mutex
	s           *harness.Sandbox
	url, token  string
	bundle      string
	status      int
	notModified int
	// hold, when set, keeps every request waiting until it is closed.
	hold chan struct{}
}

func newTeamServer(s *harness.Sandbox) *teamServer {
	team := &teamServer{s: s, token: s.Random(30)}
	team.url = s.ServeTLS("SSL_CERT_FILE", team).URL + "/team.bundle"
	s.OV("policy", "keygen")
	return team
}

func (team *teamServer) with(change func()) {
	team.Lock()
	defer team.Unlock()
	change()
}

func (team *teamServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var hold chan struct{}
	if team.with(func() { hold = team.hold }); hold != nil {
		<-hold
	}
	team.Lock()
	defer team.Unlock()
	etag := fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(team.bundle)))
	switch {
	case r.Header.Get("Authorization") != "Bearer "+team.token:
		w.WriteHeader(http.StatusUnauthorized)
	case team.status != 0:
		w.WriteHeader(team.status)
	case r.Header.Get("If-None-Match") == etag:
		team.notModified++
		w.WriteHeader(http.StatusNotModified)
	default:
		w.Header().Set("ETag", etag)
		_, _ = io.WriteString(w, team.bundle)
	}
}

// teamPolicy denies touching the file named banned.
func teamPolicy(banned string) string {
	return "version = 1\nrule = [{ id = 'team-rule', action = 'deny', command = 'touch " + banned + "' }]\n"
}

// sign returns a bundle of teamPolicy.
func (team *teamServer) sign(serial, banned, more string, flags ...string) string {
	name := "~/" + team.s.Random(8)
	policy := team.s.Write(name+".toml", teamPolicy(banned)+more)
	team.s.OV(append([]string{"policy", "sign", policy, "--serial", serial}, flags...)...)
	return team.s.Read(name + ".bundle")
}

func (team *teamServer) publish(bundle string, status int) {
	team.with(func() { team.bundle, team.status = bundle, status })
}

func (team *teamServer) join() {
	key := team.s.Path("~/.config/ov/signing.pub")
	team.s.Pipe(team.token+"\n", "ov", "policy", "join", team.url, "--key", key, "--token-file", "-")
}

func (team *teamServer) statusHas(text string) bool {
	return strings.Contains(team.s.TryOV("policy", "status").Stdout, text)
}

func TestTeamBundleFaults(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	team := newTeamServer(s)
	good := team.sign("5", "a", "")
	team.publish(good, 0)
	team.join()
	s.OV("policy", "sync")
	team.with(func() {
		if team.notModified != 1 {
			t.Error("the sync did not use the ETag")
		}
	})

	s.OV("policy", "keygen", s.Path("~/other.key"))
	next := team.sign("6", "b", "")
	for _, c := range []struct {
		bundle string
		status int
		want   string
	}{
		{strings.Replace(next, "touch b", "touch c", 1), 0, "signature is bad"},
		{next[:len(next)-20], 0, "signature is bad"},
		{team.sign("6", "b", "", "--key", s.Path("~/other.key")), 0, "not pinned"},
		{team.sign("5", "b", ""), 0, "same serial"},
		{team.sign("4", "b", ""), 0, "older"},
		{"<html>Sign in</html>", 0, "not a bundle"},
		{strings.Repeat("x", 3<<20), 0, "larger than any bundle"},
		{next, http.StatusInternalServerError, "500"},
	} {
		team.publish(c.bundle, c.status)
		out := s.TryOV("policy", "sync")
		if out.Status != 2 || !strings.Contains(out.Stderr, c.want) || s.Read(savedBundle) != good {
			t.Errorf("want %q and the last good bundle, got %+v", c.want, out)
		}
	}

	// The last good bundle still binds, and the user's monitor mode does not reach it.
	s.InstallHooks("--monitor")
	s.Write(userPolicy, "version = 1\nmode = 'monitor'\nbuiltin.secrets = 'off'")
	writeToken := harness.Write(s.Path("token.txt"), s.GitHubToken())
	run := s.Claude(harness.Bash("touch a"), harness.Bash("touch b"), writeToken)
	run.WantStopped(0, "team-rule")
	run.WantOK(1)
	run.WantStopped(2, "vault_create_secret")

	// Losing it, even during a call, fails closed.
	secret := s.Random(12)
	s.Write("notes.txt", secret)
	go func() {
		for !s.Exists("started") && t.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		_ = os.Remove(s.Path("~/.local/share/ov/team.bundle"))
		_ = os.Remove(s.Path("started"))
	}()
	showLate := harness.Bash("mkdir started; " + harness.Until("[ ! -e started ]") + "; cat notes.txt")
	run = s.Claude(showLate, harness.Bash("touch c"))
	run.WantOK(0, "withheld", "ov policy sync")
	run.WantStopped(1, "ov policy sync")
	run.WantNotSent(secret)
	if out := s.TryOV("doctor"); out.Status != 1 || !strings.Contains(out.Stdout, "no valid team bundle") {
		t.Errorf("ov doctor says %+v", out)
	}

	team.publish(next, 0)
	s.OV("policy", "sync")
	run = s.Claude(harness.Bash("touch a"), harness.Bash("touch b"))
	run.WantOK(0)
	run.WantStopped(1, "team-rule")
}

func TestTeamRefreshAndExpiry(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.InstallHooks()
	team := newTeamServer(s)
	team.publish(team.sign("1", "a", "", "--expires", "8s"), 0)
	team.join()
	s.Await("the bundle to expire", func() bool { return team.statusHas("expired") })

	// The server answers only after the session has ended, so a hook that waited for it would fail.
	hold := make(chan struct{})
	team.publish(team.sign("2", "b", ""), 0)
	team.with(func() { team.hold = hold })
	// The background sync trusts what was trusted at the join, whatever a repository sets.
	s.Env["SSL_CERT_FILE"] = os.DevNull
	run := s.Claude(harness.Bash("touch a"), harness.Bash("touch b"))
	close(hold)
	run.WantStopped(0, "team-rule")
	run.WantOK(1)
	if !strings.Contains(run.Stdout, "the team's policy expired") {
		t.Error("the user is not warned of the expiry")
	}
	s.Await("the background sync", func() bool { return team.statusHas("serial 2") })
	wantInLog(t, s, "check-in", "bundle-expired")
}

// collector decodes exports with the OpenTelemetry Collector's own library.
type collector struct {
	sync.Mutex
	t       *testing.T
	away    bool
	records []string
}

func (c *collector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.Lock()
	defer c.Unlock()
	if c.away {
		w.WriteHeader(http.StatusInternalServerError)
		return
	}
	body, _ := io.ReadAll(r.Body)
	request := plogotlp.NewExportRequest()
	isAddressed := r.URL.Path == "/v1/logs" && r.Header.Get("X-Team") == "platform"
	if err := request.UnmarshalJSON(body); err != nil || !isAddressed || strings.Contains(string(body), "touch") {
		c.t.Errorf("%v, for a request to %s of %s", err, r.URL, body)
	}
	for _, resource := range request.Logs().ResourceLogs().All() {
		machine := resource.Resource().Attributes().AsRaw()
		isNamed := machine["service.name"] == "ov" && machine["ov.policy.serial"] == int64(7)
		for _, scope := range resource.ScopeLogs().All() {
			for _, record := range scope.LogRecords().All() {
				a := record.Attributes().AsRaw()
				if !isNamed || record.Timestamp() == 0 || a["session.id"] == nil {
					c.t.Errorf("record %v from %v", a, machine)
				}
				severity, isOfACall := record.SeverityNumber(), a["tool_use_id"] != nil
				summary := fmt.Sprintf("%v %v %v %v", severity, a["ov.decision"], a["ov.rule"], isOfACall)
				c.records = append(c.records, summary)
			}
		}
	}
	reply, _ := plogotlp.NewExportResponse().MarshalJSON()
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(reply)
}

func (c *collector) received() []string {
	c.Lock()
	defer c.Unlock()
	return slices.Clone(c.records)
}

func (c *collector) setAway(away bool) {
	c.Lock()
	defer c.Unlock()
	c.away = away
}

func TestTeamExport(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.InstallHooks()
	fleet, team := &collector{t: t}, newTeamServer(s)
	export := "[log]\nevery_call = true\nendpoint = '" + s.Serve(fleet) + "'\nheaders.X-Team = 'platform'"
	team.publish(team.sign("7", "a", export), 0)
	team.join()
	session := []string{"Info log check-in false", "Warn deny team-rule true", "Info log call true"}

	s.Claude(harness.Bash("touch a"), harness.Bash("touch b"))
	s.Await("the background export", func() bool { return len(fleet.received()) >= len(session) })

	fleet.setAway(true)
	s.Claude(harness.Bash("touch a"), harness.Bash("touch b"))
	if out := s.TryOV("log", "export"); out.Status != 2 || !team.statusHas("last export of the log failed") {
		t.Errorf("with the collector away: %+v", out)
	}
	fleet.setAway(false)
	s.OV("log", "export")
	s.OV("log", "export")
	if got := fleet.received(); !slices.Equal(got, slices.Concat(session, session)) {
		t.Errorf("the collector got %q", got)
	}
	s.OV("policy", "leave") // This ends the background export.
}
