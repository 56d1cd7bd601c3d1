package secret_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/secret/sample"
	"github.com/ov-guard/ov/shared/verdict"
)

// found returns the texts of the findings that block by default.
func found(text string) (values []string) {
	for _, f := range secret.Scan(text) {
		if f.Severity >= verdict.DefaultThreshold {
			values = append(values, text[f.Start:f.End])
		}
	}
	return values
}

func expect(t *testing.T, text string, want ...string) {
	t.Helper()
	if got := found(text); !slices.Equal(got, want) {
		t.Errorf("in %.300q\nfound %.300q\nwant  %.300q", text, got, want)
	}
}

// joined removes the "|" that keeps a made-up value in this file from being a finding.
func joined(text string) string { return strings.ReplaceAll(text, "|", "") }

func TestTokensAreFoundInAnySurroundings(t *testing.T) {
	befores := []string{"", " ", "\n", "\r\n\t", `"`, "'", "`", "=", ": ", "(", "[", ">", ",", "?a=",
		"é", "\ufeff", "${X:-"}
	afters := []string{"", " ", "\n", "\r\n", `"`, "'", "`", ";", "<", ")", ". Next", `\n`, "é"}
	rapid.Check(t, func(t *rapid.T) {
		value := sample.Value(rapid.SampledFrom(sample.Names()).Draw(t, "name"), rapid.Uint64Range(0, 49).Draw(t,
			"seed"))
		padding := strings.Repeat("plain words\n", rapid.IntRange(0, 400).Draw(t, "lines"))
		text := padding + rapid.SampledFrom(befores).Draw(t, "before") + value + rapid.SampledFrom(afters).Draw(t,
			"after")
		if got := found(text); len(got) != 1 || !strings.Contains(got[0], value) || len(got[0]) > len(value)+1 {
			t.Fatalf("found %q in %q", got, text[len(padding):])
		}
	})
}

func TestATokenMayFollowAnEscape(t *testing.T) {
	for _, name := range []string{sample.GitHub, sample.AWS, sample.JWT, "sk-api-key"} {
		for _, before := range []string{`line\n`, "a%3D", `\u003d`, "\x1b[01;31m", "https://host.test/", "see:"} {
			value := sample.Value(name, 1)
			expect(t, before+value, value)
		}
	}
}

func TestTypedTokensBlock(t *testing.T) {
	for _, value := range []string{
		"ghp|_abcdefghijklmnopqrstuvwxyz0123456789",
		"ghp|_asdfasdfasdfasdfasdfasdfasdfasdfasdf",
		"ghp|_qwertyuiopasdfghjklzxcvbnm",
		"ghp|_aaaabbbbccccddddeeeeffffgggghhhhiiii",
		"ghp|_ThisIsNotARealTokenButLooksLikeOne12",
		"ghp|_1234567890123456789012345678901234567890",
		"AKIA|1234567890ABCDEF",
		"AKIA|QWERTYUIOPASDFGH",
		"sk-ant|-api03-abcdefghijklmnopqrstuvwxyz",
		"sk-ant|-api03-sdkfjhsdkfjhwekrjhsdfkjh",
		"sk-proj|-abc123def456ghi789jkl012",
		"sk|-1234567890abcdef1234567890abcdef",
		"sk|-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUV",
		"sk_live|_1234567890abcdef",
		"xoxb|-1234567890-abcdefghijklmnop",
		"glpat|-abcdefghij0123456789",
		"dop_v1|_zxcvbnmlkjhgfdsaqwertyuiop1234567890",
		"hf|_abcdefghijklmnopqrstuvwxyzABCDEFGH",
		"AIza|SyA1234567890abcdefghijklmnopqrstuv",
	} {
		expect(t, "use "+joined(value)+" here", joined(value))
	}
}

func TestAChecksumRaisesSeverity(t *testing.T) {
	for _, name := range []string{"github-token", "npm-token", "atlassian-token", "bitbucket-app-password",
		"grafana-service-token"} {
		right := sample.Value(name, 1)
		wrong := right[:len(right)-4] + "0000"
		if a, b := secret.Scan(right)[0].Severity, secret.Scan(wrong)[0].Severity; a != verdict.Critical ||
			b != verdict.High {
			t.Errorf("%s is %v with the right checksum and %v with a wrong one", name, a, b)
		}
	}
}

func TestPlaceholdersAndLookalikesPass(t *testing.T) {
	for _, text := range []string{
		"token = 'ghp_" + strings.Repeat("x", 36) + "'",
		"token = 'ghp_" + strings.Repeat("0", 36) + "'",
		"AKIA" + strings.Repeat("X", 16),
		"xoxb-000000000000-111111111111-" + strings.Repeat("a", 24),
		"sk_live_yourSecretKeyGoesHere00000",
		"sk-proj-REPLACE_WITH_YOUR_OPENAI_API_KEY",
		"sk-ant-api03-...",
		"glpat-rotation-reminder-job",
		`regexp.MustCompile("ghp_[A-Za-z0-9]{36}")`,
		"npm_lifecycle_event npm_config_globalconfig hf_transferAcceleratedDownloadsEnabled",
		"re_compiled_patternForEmailAddresses1",
		sample.Expand("sha512-{base64 40}/AIza{alnum 35}+{base64 20}", 1),
		sample.Expand("{alnum 64}\nAIza{alnum 35}/{alnum 24}\n{alnum 64}", 1),
		sample.Expand("{base64url 40}_npm_{alnum 36}-{alnum 12}", 1),
		sample.Expand("commit {hex 40} disk-{hex 32} test_{hex 35}", 1),
	} {
		expect(t, text)
	}
}

func TestAWordBehindATokenDoesNotHideIt(t *testing.T) {
	for _, name := range []string{sample.GitHub, sample.Anthropic, sample.AWS, sample.Stripe, sample.Slack} {
		for _, suffix := range []string{"_example", "-xxxxxxxx", " # example"} {
			value := sample.Value(name, 1)
			expect(t, value+suffix, value)
		}
	}
}

func TestAListOfTokensIsNoBlob(t *testing.T) {
	a, b := sample.Value("artifactory-key", 1), sample.Value("artifactory-key", 2)
	expect(t, a+"\n"+b, a, b)
}

func TestJWTs(t *testing.T) {
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	token := func(header, claims, signature string) string {
		return encode(header) + "." + encode(claims) + "." + signature
	}
	const header = `{"alg":"HS256"}`
	signature := sample.Expand("{base64url 43}", 1)
	for _, value := range []string{
		token(header, `{"role":"service_role"}`, signature),
		token("{\n  \"alg\": \"HS256\"\n}", `{ "a": 1 }`, signature),
		encode(`{"alg":"dir","enc":"A256GCM"}`) + sample.Expand("..{alnum 16}.{alnum 80}.{alnum 22}", 1),
	} {
		expect(t, "see "+value+".", value)
	}
	for _, value := range []string{
		token(`{"alg":"none"}`, `{"sub":"a"}`, ""),
		token(header, `{"sub":"a"}`, "signature_goes_here_in_production"),
		token(header, `{"iss":"supabase","role":"anon"}`, signature),
		token(header, `{"sub":"1234567890","name":"John Doe","iat":1516239022}`, signature),
	} {
		expect(t, `token = "`+value+`"`)
	}
}

func TestBase64IsDecoded(t *testing.T) {
	plain := "# settings ???>>>\nregion=eu-west-1\n" + strings.Repeat("more=text\n", 9) + "id=" +
		sample.Value(sample.AWS, 1) + "\n"
	std := base64.StdEncoding.EncodeToString([]byte(plain))
	wrap := func(width int, separator string) string {
		var lines []string
		for line := range slices.Chunk([]byte(std), width) {
			lines = append(lines, string(line))
		}
		return strings.Join(lines, separator)
	}
	for _, value := range []string{
		std, wrap(76, "\n"), wrap(64, "\r\n"), wrap(60, "\n    "), wrap(76, `\n`),
		base64.RawURLEncoding.EncodeToString([]byte(plain)),
		base64.StdEncoding.EncodeToString([]byte(std)),
		base64.StdEncoding.EncodeToString([]byte(sample.Value(sample.AWS, 2))),
		base64.StdEncoding.EncodeToString([]byte(sample.Value(sample.PrivateKey, 2))),
	} {
		for _, around := range []string{"%s", "%s\n", "A=1\nBLOB=%s\nB=2", `{"blob": "%s"}`, "blob: %s\nnext: 1"} {
			expect(t, fmt.Sprintf(around, value), value)
		}
	}
	expect(t, base64.StdEncoding.EncodeToString([]byte("nothing but a harmless sentence of some length")))
}

func TestFindingsDoNotDependOnWhereALargeTextIsSplit(t *testing.T) {
	const segment = 128 << 10
	for _, name := range []string{sample.GitHub, sample.PrivateKey, "terraform-token"} {
		value := sample.Value(name, 1)
		for shift := 0; shift < len(value)+2; shift += 1 + len(value)/50 {
			expect(t, strings.Repeat(" ", segment-shift)+value+strings.Repeat(" ", 2000), value)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, name := range sample.Names() {
		f.Add("a: " + sample.Value(name, 1) + "\n")
	}
	for _, text := range keyForms() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkSpans(t, text) })
}

func checkSpans(t rapid.TB, text string) {
	end := 0
	for _, finding := range secret.Scan(text) {
		if finding.Start < end || finding.End <= finding.Start || finding.End > len(text) || finding.Severity == 0 {
			t.Fatalf("%+v after offset %d of %d", finding, end, len(text))
		}
		end = finding.End
	}
}

func TestSplicedFragmentsGiveOrderedSpans(t *testing.T) {
	wholes := keyForms()
	for _, name := range sample.Names() {
		wholes = append(wholes, sample.Value(name, 1))
	}
	marks := []string{"-", "----", "-----", "BEGIN PRIVATE KEY", "END PRIVATE KEY", "Private-Lines:", "kty",
		"<RSAKeyValue>", "RSAKeyValue>", "\n", `\`, `\/`, "=", ".", " "}
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 200 {
			text := ""
			for range random.IntN(10) {
				whole := wholes[random.IntN(len(wholes))]
				cut := random.IntN(len(whole) + 1)
				mark := marks[random.IntN(len(marks))]
				text += []string{whole[:cut], whole[cut:], mark, mark, mark, mark}[random.IntN(6)]
			}
			checkSpans(t, text)
		}
	})
}

// BenchmarkNearMisses shows the cost of texts made to keep the matchers busy. It must not grow faster than their size.
func BenchmarkNearMisses(b *testing.B) {
	for _, unit := range []string{
		"A", "sk-", "ghp_", "sk-ant-api03-", "xai-", "AKIA", "EAAB/", "eyJ", "eyJ.", "eyJhbGciOi.eyJ", "a_key_",
		"00!", "1:AA", "sl.", "sig=", "kty ", "MIIE ", "QUJD",
		"<RSAKeyValue>", "Private-Lines: ", "-----BEGIN PRIVATE KEY-----\n", "-----END PRIVATE KEY-----\n",
		"PRIVATE KEY",
		"MIIEowIBAAKCAQEAaaaaaaaaaaaaaaaa. ", "key-0123456789abcdef0123456789abcdef ", "ghp_xxxxxxxxxxxxxxxxxxxxxx ",
	} {
		text := strings.Repeat(unit, 2<<20/len(unit))
		b.Run(strings.TrimSpace(unit), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				secret.Scan(text)
			}
		})
	}
}

func TestATokenCutShortForDisplayPasses(t *testing.T) {
	token := sample.Value("github-token", 1)
	expect(t, "logged in with "+token[:32]+"...")
	expect(t, "logged in with "+token[:32]+"…")
	expect(t, "logged in with "+token[:32], token[:32])
	expect(t, "logging in with "+token+"...", token)
}

func TestAJWTSignedWithATutorialsKeyPasses(t *testing.T) {
	encode := base64.RawURLEncoding.EncodeToString
	signed := encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(`{"some":"payload"}`))
	token := func(key string) string {
		mac := hmac.New(sha256.New, []byte(key))
		mac.Write([]byte(signed))
		return signed + "." + encode(mac.Sum(nil))
	}
	expect(t, "token: "+token("secret"))
	expect(t, "token: "+token("another"), token("another"))
}
