package main

import (
	_ "embed"
	"encoding/base64"
	"math/rand/v2"
	"strconv"
	"strings"
	"unicode"
)

//go:embed providers.tsv
var providerList string

const (
	digits = "0123456789"
	hex    = digits + "abcdef"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum  = lower + upper + digits
)

// A credential is a made-up value, and the words that a programmer would name it with.
type credential struct{ name, value string }

type maker struct{ *rand.Rand }

func (m maker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m maker) between(low, high int) int { return low + m.IntN(high-low+1) }

func (m maker) draw(alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(text)
}

func (m maker) uuid() string {
	return strings.Join([]string{m.draw(hex, 8), m.draw(hex, 4), "4" + m.draw(hex, 3), m.draw("89ab", 1) +
		m.draw(hex, 3), m.draw(hex, 12)}, "-")
}

// provider makes a value of a listed format, named after its service.
func (m maker) provider() credential {
	fields := strings.Split(m.pick(records(providerList)...), "\t")
	service, prefix, ranges := fields[0], fields[1], fields[2]
	body := m.uuid()
	if length, err := strconv.Atoi(fields[3]); err == nil {
		var alphabet []byte
		for r := range strings.FieldsSeq(ranges) {
			for c := r[0]; c <= r[len(r)-1]; c++ {
				alphabet = append(alphabet, c)
			}
		}
		body = m.draw(string(alphabet), length)
	}
	return credential{service + m.pick(" api key", " api key", " key", " token", " access token", " secret",
		" auth", ""), prefix + body}
}

// token makes a value of no particular service.
func (m maker) token() credential {
	name := m.pick("api key", "apikey", "key", "secret", "secret key", "client secret", "consumer secret",
		"consumer key", "app secret", "app key",
		"token", "access token", "refresh token", "auth token", "oauth token", "api token", "session token",
		"private token", "access key", "private key",
		"signing key", "encryption key", "master key", "license key", "webhook secret", "jwt secret",
		"secret key base", "test token", "credential")
	return credential{name, m.pick(
		m.draw(hex, 32), m.draw(hex, 40), m.draw(hex, 64), strings.ToUpper(m.draw(hex, 32)), m.uuid(),
		m.draw(alnum, m.between(10, 20)), m.draw(alnum, m.between(20, 64)), m.draw(alnum+"-_", 43),
		m.draw(lower+digits, m.between(12, 40)), m.draw(upper+digits, 20), m.draw(lower, m.between(12, 32)),
		base64.StdEncoding.EncodeToString([]byte(m.draw(everyByte(), m.between(16, 48)))),
		m.draw(digits, 9)+"-"+m.draw(alnum, 40), m.draw(lower, 3)+"_"+m.draw(alnum, 24),
	)}
}

func everyByte() string {
	all := make([]byte, 256)
	for i := range all {
		all[i] = byte(i)
	}
	return string(all)
}

// password makes one that a person chose, the same with its characters
// scrambled as labelled data sets do, or one from a password manager.
func (m maker) password() credential {
	name := m.pick("password", "password", "password", "passwd", "pass", "pwd", "db password", "db pass",
		"admin password", "smtp password",
		"root password", "keystore password", "user password", "proxy password", "passphrase")
	word := func() string {
		return m.pick("autumn", "badger", "cactus", "dragon", "eagle", "falcon", "ginger", "harbour", "island",
			"jaguar", "kitten", "london", "monkey",
			"nebula", "orange", "pepper", "quartz", "rocket", "summer", "tiger", "umbrella", "violet", "walrus",
			"yellow", "marie", "kevin", "acme", "blue")
	}
	title := func(s string) string { return strings.ToUpper(s[:1]) + s[1:] }
	year := strconv.Itoa(m.between(1970, 2026))
	chosen := m.pick(
		word(), word()+word(), word()+m.draw(digits, m.between(1, 3)), title(word())+year,
		title(word())+year+m.draw("!#*", 1),
		title(word())+title(word())+m.draw(digits, 2), word()+m.draw("_-.", 1)+word()+m.draw(digits, 2),
		strings.NewReplacer("a", "4", "e", "3", "o", "0", "i", "1").Replace(title(word())+word()),
	)
	return credential{name, m.pick(chosen, chosen, m.scramble(chosen), m.scramble(chosen), m.draw(alnum+"!#*^_-",
		m.between(8, 24)))}
}

// scramble replaces each letter and digit with another of its class.
func (m maker) scramble(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsLower(r):
			return rune(m.draw(lower, 1)[0])
		case unicode.IsUpper(r):
			return rune(m.draw(upper, 1)[0])
		case unicode.IsDigit(r):
			return rune(m.draw(digits, 1)[0])
		}
		return r
	}, s)
}
