//go:build unix

package relay

import "testing"

func TestOnlyWhatCanBeJudgedAloneIsSettled(t *testing.T) {
	const begin, end = "-----BEGIN KEY-----\n", "-----END KEY-----\n"
	for held, want := range map[string]string{
		"half a tok":                   "",
		"line\nhalf a tok":             "line\n",
		"line\nkey: " + begin + "AA\n": "line\n",
		begin + "AA\n" + end + "more":  begin + "AA\n" + end,
	} {
		if got := held[:settled([]byte(held))]; got != want {
			t.Errorf("of %q, %q is settled; want %q", held, got, want)
		}
	}
}
