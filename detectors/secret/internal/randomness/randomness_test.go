package randomness

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestRandomStringsAreRandom(t *testing.T) {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	const trials = 2000
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{digits + "abcdef", lower, lower + digits, upper + digits, lower + upper +
		digits} {
		for length, floor := range map[int]float64{16: 0.97, 32: 0.998} {
			recognised := 0
			for range trials {
				value := make([]byte, length)
				for i := range value {
					value[i] = alphabet[random.IntN(len(alphabet))]
				}
				if Random(string(value)) && !Patterned(string(value)) {
					recognised++
				}
			}
			if share := float64(recognised) / trials; share < floor {
				t.Errorf("%d of %s: recognised %.3f, want %.3f", length, alphabet, share, floor)
			}
		}
	}
}

func TestLanguageIsNot(t *testing.T) {
	for word := range strings.FieldsSeq(`correcthorsebatterystaple TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
		x509KeyPairV2 mysql_native_password
		XMLHttpRequest ecdsaP256Sha256 pkcs8PrivKeyDER Summer2024!
		Zugangsschluessel contrasena kubernetes.io/service-account oauth2_access_token_v2`) {
		if Random(word) {
			t.Errorf("%s scored %d bits", word, Bits(word))
		}
	}
}

func TestPatterned(t *testing.T) {
	for word := range strings.FieldsSeq("abcdef123456 000102030405060708 a1b2c3d4e5f6 cafecafecafecafe zzzzzzzz") {
		if !Patterned(word) {
			t.Errorf("%s has a pattern", word)
		}
	}
}

func TestTableHasTheModelsLayout(t *testing.T) {
	if len(costs) != TableSize {
		t.Errorf("costs.bin has %d bytes, want %d; run go generate", len(costs), TableSize)
	}
}
