package filter

import (
	"strings"
	"testing"
)

func TestOnlyWhatCanBeJudgedAloneIsSettled(t *testing.T) {
	const begin, end = "-----BEGIN KEY-----\n", "-----END KEY-----\n"
	joined := strings.TrimSpace(end) + begin
	noKey := begin + strings.Repeat("text\n", maxArmour)
	for held, want := range map[string]string{
		"half a tok":                                "",
		"line\nhalf a tok":                          "line\n",
		"10%\r20%\r3":                               "10%\r20%\r",
		"line\nkey: " + begin + "AA\n":              "line\n",
		begin + "AA\n" + end + "more":               begin + "AA\n" + end,
		"line\n" + begin + "AA\n" + joined + "BB\n": "line\n",
		noKey: noKey,
	} {
		if got := held[:Settled([]byte(held))]; got != want {
			t.Errorf("of %.80q, %.80q is settled; want %.80q", held, got, want)
		}
	}
}
