package match

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestCommand(t *testing.T) {
	for _, c := range []struct {
		pattern, command string
		catches, covers  bool
	}{
		{"kubectl --context prod *", "kubectl --context prod apply -f x", true, true},
		{"kubectl --context prod *", "kubectl --context prod", true, true},
		{"kubectl --context prod *", "kubectl --context=prod get pods", true, true},
		{"kubectl --context=prod *", "kubectl --context prod get pods", true, true},
		{"kubectl --context prod *", "/usr/bin/kubectl --context prod get pods", true, false},
		{"kubectl --context prod *", "kubectl apply -f x --context prod", true, false},
		{"kubectl --context prod *", "kubectl --context production get pods", false, false},
		{"kubectl --context prod *", "kubectl --context dev logs prod", false, false},
		{"kubectl --context prod *", "kubectl exec pod -- tool --context prod", false, false},
		{"kubectl --context prod *", "echo kubectl --context prod x", false, false},
		{"kubectl --context prod delete *", "kubectl delete pod x --context prod", true, false},
		{"kubectl --context prod delete *", "kubectl --context prod -n web delete pod x", true, false},
		{"kubectl --context prod delete *", "kubectl --context prod get pods", false, false},
		{"kubectl --context prod delete *", "kubectl --context dev delete pod prod", false, false},
		{"git push *", "git -C repo push origin", true, false},
		{"git push *", "git commit -m push", false, false},
		{"git push *", "git stash push", false, false},
		{"git push --force *", "git push origin main --force", true, false},
		{"git push --force *", "git push --force-with-lease", false, false},
		{"git push --force*", "git push --force-with-lease origin", true, true},
		{"git push --force*", "git -C repo push origin --force", true, false},
		{"git push --force*", "git push origin", false, false},
		{"npm publish*", "npm --silent publish", true, false},
		{"git push:*", "git push origin", true, false},
		{"npm run test:*", "npm run test:unit", true, true},
		{"terraform destroy", "terraform -chdir=prod destroy", true, false},
		{"terraform destroy", "terraform plan destroy", false, false},
		{"git * --force", "git --force", true, true},
		{"git status", "git status --short", false, false},
		{"go test *", "go testify", false, false},
		{"go test *", "./go test", true, false},
		{`psql -c "DROP *"`, "psql -c DROP TABLE x", true, true},
		{"./deploy.sh *", "./deploy.sh prod", true, true},
		{"scripts/deploy.sh *", "./scripts/deploy.sh prod", true, false},
		{"*", "anything at all", true, true},
		{"*prod*", "ssh prod-1", true, true},
		{"python* evil.py", "python3 evil.py", true, true},
	} {
		pattern, err := ParseCommand(c.pattern)
		if err != nil {
			t.Fatal(c.pattern, err)
		}
		argv := NewArgv(strings.Fields(c.command))
		catches, covers := pattern.MatchForDeny(argv), pattern.MatchForAllow(argv)
		if catches != c.catches || covers != c.covers {
			t.Errorf("%q on %q: catches %v, covers %v", c.pattern, c.command, catches, covers)
		}
	}
	for _, bad := range []string{"curl * | sh", "a && b", `echo "open`, `""`, "^git .*", "Bash(git push *)"} {
		if _, err := ParseCommand(bad); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}

func TestPath(t *testing.T) {
	roots := Roots{Home: "/home/u", Project: "/home/u/build/[app]"}
	for _, c := range []struct {
		pattern, file   string
		catches, covers bool
	}{
		{"*.pem", "P/a/b.pem", true, true},
		{"*.pem", "/etc/b.pem", true, false},
		{"**/*.pem", "/etc/b.pem", true, false},
		{"secrets", "P/a/secrets/x", true, true},
		{"secrets/", "P/secrets", true, true},
		{"build", "P/main.go", false, false},
		{"db/migrations/**", "P/db/migrations", true, true},
		{"db/migrations", "P/db/migrations/1.sql", true, true},
		{"db/migrations", "P/x/db/migrations/1.sql", false, false},
		{"./db", "P/x/db", false, false},
		{"./db", "P2/db", false, false},
		{"../other/**", "/home/u/build/other/x", true, true},
		{".", "P/x", true, true},
		{"~/.corp/*.{a,b}", "/home/u/.corp/x.b", true, true},
		{"~", "/home/user", false, false},
		{"/etc/**", "/etc/hosts", true, true},
		{"/", "/etc/hosts", true, true},
	} {
		file := strings.Replace(c.file, "P", roots.Project, 1)
		catches, covers := Path(c.pattern).MatchForDeny(file, roots), Path(c.pattern).MatchForAllow(file, roots)
		if catches != c.catches || covers != c.covers {
			t.Errorf("%q on %q: catches %v, covers %v", c.pattern, c.file, catches, covers)
		}
	}
	if Path("~/x").MatchForDeny("/x", Roots{}) {
		t.Error("with no home, ~ is taken for the root")
	}
	if got := Path("db/migrations/*.sql").Folder(roots); got != roots.Project+"/db/migrations" {
		t.Errorf("Folder = %q", got)
	}
}

func TestNameAndHost(t *testing.T) {
	for pattern, want := range map[string]bool{
		"mcp__db__query": true, "mcp__db": true, "mcp__d": false, "MCP__*": true, "Bash|mcp__*__query": true,
		"query": false,
	} {
		if Name(pattern).Match("mcp__db__query") != want {
			t.Errorf("tool %q: want %v", pattern, want)
		}
	}
	for _, c := range []struct {
		pattern, host string
		want          bool
	}{
		{"Example.com", "example.com.", true},
		{"example.com", "a.example.com", false},
		{"*.example.com", "a.b.example.com", true},
		{"*.example.com", "badexample.com", false},
		{"*.example.com", "a.example.com.other.net", false},
		{"10.0.0.0/8", "10.2.3.4", true},
		{"10.0.0.0/8", "10.example.com", false},
		{"fd00::1", "fd00::1", true},
	} {
		if host, err := ParseHost(c.pattern); err != nil || host.Match(c.host) != c.want {
			t.Errorf("%q on %q: %v, want %v", c.pattern, c.host, err, c.want)
		}
	}
}

func texts(text string, spans []Span) string {
	var found []string
	for _, s := range spans {
		found = append(found, text[s.Start:s.End])
	}
	return strings.Join(found, "|")
}

func TestClasses(t *testing.T) {
	for _, c := range []struct {
		class             Class
		field, text, want string
	}{
		{
			Email,
			"",
			"To: 'ada.l+x@mail.example.co.uk'. And <o'neil@example.com>, zoë@example.de.",
			"ada.l+x@mail.example.co.uk|o'neil@example.com|zoë@example.de",
		},
		{Email, "", `"a\nada@example.com"`, "ada@example.com"},
		{
			Email,
			"",
			"react@18.2.0 logo@2x.png git@github.com:a/b @types/node root@localhost a@b@c actions/checkout@v4.1",
			"",
		},
		{
			Card,
			"",
			"4111111111111111, 5555 5555 5555 4444 12/30; 3782-822463-10005",
			"4111111111111111|5555 5555 5555 4444|3782-822463-10005",
		},
		{Card, "", "id 7 4111 1111 1111 1111 and card_4111111111111111.", "4111 1111 1111 1111|4111111111111111"},
		{Card, "", "4111111111111112 0.4111111111111111 a4111111111111111 1700000000000004 41111111111111110000", ""},
		{Card, "", "3f2a1b00-4111-1111-1111-111122223333", ""},
		{
			SSN,
			"",
			"x,123-45-6789,y SSN: 123456789\nsocial security no. 123 45 6789",
			"123-45-6789|123456789|123 45 6789",
		},
		{SSN, "customerSsn", "123456789", "123456789"},
		{
			SSN,
			"",
			"123456789 000-12-3456 666-12-3456 900-12-3456 123-00-4567 123-45-0000 555-123-4567 123-45-6789-1",
			"",
		},
	} {
		if got := texts(c.text, c.class.Find(c.field, c.text)); got != c.want {
			t.Errorf("%s in %q: %q, want %q", c.class, c.text, got, c.want)
		}
	}
}

func TestQuery(t *testing.T) {
	const doc = `{"env":"prod","n":12,"rows":[{"id":1,"ssn":"a\"b"},{"id":2,"ssn":"c","ssn":"d"}],"meta":{"env":"dev"}}`
	for _, c := range []struct{ text, query, want string }{
		{doc, "$.env", "prod"},
		{doc, "$..ssn", `a\"b|c|d`},
		{doc, "$.rows[-1].id", "2"},
		{doc, "$.rows[0:1].id", "1"},
		{doc, "$['env','n']", "12|prod"},
		{doc, "$.rows[?(@.id > 1)].ssn", "c|d"},
		{doc, "$[?(@.env == 'prod')].n", "12"},
		{doc, "$[?(@.env =~ /^pro/ && @.n == 12)].env", "prod"},
		{doc, "$[?(@.env == 'dev')].env", "dev"},
		{doc, "$.meta", "dev"},
		{doc, "$.meta[?(@.env == 'dev')]", "dev"},
		{doc, "$.env[?(@ == 'prod')]", "prod"},
		{doc, "$..[?(@.env == 'prod')].n", "12"},
		{doc, "$..[?(@.id == 1)].ssn", `a\"b`},
		{doc, "$[?($.env == 'prod')].n", "12"},
		{doc, "$[?(@.n != 12)]", ""},
		{`{"env":"prod"}`, "$.env == 'prod'", "prod"},
		{`{"env":"dev"}`, "$.env == 'prod'", ""},
		{`{"a=b":"x"}`, "$['a=b']", "x"},
		{`{"tags":["x"]}`, "$.tags[0] == 'x'", "x"},
		{`{"n":3}`, "@.n > 2 && @.n < 4", "3"},
		{`{"n":3}`, "$.env != 'dev'", "3"},
		{`{"env":"dev","o":{"n":1}}`, "$[?(@.env != 'dev')]", ""},
		{`[{"role":"a"},{"role":"b"}]`, "$[?(@.role != 'a')]", "b"},
		{doc, "$.missing", ""},
		{"Found:\n{\"k\":1}\n[INFO] x\n {\"k\":2} {\"k\":3}\n", "$.k", "1|2|3"},
		{`[{"k":"whole"},{"k":"cut sh`, "$..k", "cut sh|whole"},
	} {
		docs, err := Decode(c.text)
		query := NewQuery(c.query)
		if err != nil || query.Check() != nil {
			t.Fatal(c.query, err, query.Check())
		}
		var found []string
		for _, d := range docs {
			values, _ := query.Find(d)
			for _, leaf := range Leaves(values) {
				found = append(found, c.text[leaf.Start:leaf.End])
			}
		}
		if slices.Sort(found); strings.Join(found, "|") != c.want || c.want != "" && !query.MayFind(c.text) {
			t.Errorf("%s: %q, want %q", c.query, found, c.want)
		}
	}
	if _, err := Decode(strings.Repeat("[", 100_000)); err == nil {
		t.Error("deep nesting is accepted")
	}
}

// FuzzPattern checks that the shortcuts of Find never change what regexp alone would say.
func FuzzPattern(f *testing.F) {
	f.Add(`(?i)secret-\d+`, "a\nSECRET-1 ſecret-2\nsecret-")
	f.Add(`(?m)^id=\w+$`, "x id=1\nid=2\nid=3 ")
	f.Add(`^a|b$`, "a\nb\nab")
	f.Add(`BEGIN(?s:.*)END`, "BEGIN\nx\nEND")
	f.Add(`k(ab){0,2}\s+x\b`, "k\nx kab x")
	f.Fuzz(func(t *testing.T, source, text string) {
		p := NewPattern(source)
		reference, err := regexp.Compile(source)
		if (err == nil) != (p.Check() == nil) {
			t.Fatalf("Check gives %v, regexp %v", p.Check(), err)
		}
		if err != nil || reference.SubexpIndex("value") >= 0 {
			return
		}
		var want []Span
		for _, at := range reference.FindAllStringIndex(text, -1) {
			if at[0] < at[1] {
				want = append(want, Span{at[0], at[1]})
			}
		}
		if got := p.Find(text); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// FuzzText checks that every span found in any text lies inside it, and that MayFind hides nothing.
func FuzzText(f *testing.F) {
	f.Add("$..a[?(@.b > 1)]", `{"a":[{"b":2,"c":"x@example.com 4111 1111 1111 1111 123-45-6789"}]}`)
	f.Add("$[?(@.a == 'x' && @.b > 1)]", `{"b":2,"c":["x"]}`)
	f.Add("$[?(@.a =~ /x*/)]", `{"b":2}`)
	f.Add("$[1:][*]", "[[1],[2,\"\n[3]")
	f.Fuzz(func(t *testing.T, source, text string) {
		spans := slices.Concat(Email.Find("", text), Card.Find("", text), SSN.Find("", text))
		docs, _ := Decode(text)
		if query := NewQuery(source); len(source) < 40 && query.Check() == nil {
			for _, doc := range docs {
				values, _ := query.Find(doc)
				for _, leaf := range Leaves(values) {
					if spans = append(spans, leaf.Span); !query.MayFind(text) {
						t.Fatal("MayFind rules out what Find finds")
					}
				}
			}
		}
		for _, s := range spans {
			if s.Start < 0 || s.Start > s.End || s.End > len(text) {
				t.Fatalf("span %v in %d bytes", s, len(text))
			}
		}
	})
}

// FuzzCommand checks that whatever a pattern would allow, it would also deny.
func FuzzCommand(f *testing.F) {
	f.Add("git * --force *", "git push --force=x y")
	f.Fuzz(func(t *testing.T, source, line string) {
		pattern, err := ParseCommand(source)
		argv := NewArgv(strings.Split(line, " "))
		quoted := strings.ContainsAny(source, `'"`)
		if err == nil && !pattern.MatchForDeny(argv) && pattern.MatchForAllow(argv) && !quoted {
			t.Fatal("covered but not caught")
		}
	})
}
