package sensitive

import (
	"strings"
	"testing"
)

func TestPrivacyOf(t *testing.T) {
	for want, fragments := range map[Privacy]string{
		Personal: `.ssh|~/.aws/credentials|id_rsa|.npmrc|solana/../.config/solana/id.json|Login Data|/etc/passwd|` +
			`.zsh_history|\.codex\auth.json|*.pem|.docker/config.json`,
		Settings: ".env|app/prod.env|.envrc|secrets.yaml|.cursor/mcp.json|.claude.json|service-account.json",
		Ordinary: "process.env|event.key|api_key|credentials|.env.example|.ssh/id_rsa.pub|.ssh/known_hosts|token.json",
	} {
		for fragment := range strings.SplitSeq(fragments, "|") {
			if got := PrivacyOf(fragment); got != want {
				t.Errorf("%s has privacy %d, want %d", fragment, got, want)
			}
		}
	}
}

func TestHistoryIsPersonalButNoCredential(t *testing.T) {
	for file, want := range map[string]Odds{
		"/h/.bash_history": Unlikely, "/etc/passwd": Unlikely, "/p/src/cookies": Unlikely,
		"/h/.config/chromium/Default/Login Data": Certain, "/h/.bitcoin/wallet.dat": Certain,
	} {
		if got := CredentialOdds(file); got != want {
			t.Errorf("%s has odds %d, want %d", file, got, want)
		}
	}
}
