package secret_test

import (
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/asn1"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"

	"github.com/ov-guard/ov/detectors/secret/sample"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func armoured(label, body string) string {
	return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----"
}

func noiseLines(count int) string {
	return sample.Expand(strings.Repeat("{base64 64}\n", count)+"{alnum 6}==", 7)
}

// keyForms returns texts that are a private key from their first byte to their last.
func keyForms() []string {
	key := sample.Value(sample.PrivateKey, 1)
	lines := strings.Split(key, "\n")
	numbered := lines[0]
	for i, line := range lines[1:] {
		numbered += fmt.Sprintf("\nconfig/environments/production/Server.pem-%d-%s", i+2, line)
	}
	forms := []string{
		key, numbered,
		strings.ReplaceAll(strings.ReplaceAll(key, "/", `\/`), "\n", `\n`),
		armoured("RSA PRIVATE KEY", sample.Expand("Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{HEX 32}\n\n",
			1)+noiseLines(9)),
		armoured("PGP PRIVATE KEY BLOCK", "Version: GnuPG v2\nComment: A key\n\n"+noiseLines(40)+"\n=Ab3d"),
		armoured("OPENSSH PRIVATE KEY", noiseLines(5)),
		armoured("PRIVATE KEY", "asdfghjklqwertyuiopzxcvbnmasdfghjklqwerty"),
		armoured("OpenVPN Static key V1", sample.Expand(strings.Repeat("{hex 32}\n", 15)+"{hex 32}", 1)),
		"---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----\nComment: \"rsa\"\n" + noiseLines(9) +
			"\n---- END SSH2 ENCRYPTED PRIVATE KEY ----",
		"PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\nPublic-Lines: 2\n" + noiseLines(1) +
			sample.Expand("\nPrivate-Lines: 1\n{base64 48}\nPrivate-MAC: {hex 64}", 1),
		"<RSAKeyValue><Modulus>AQAB</Modulus><D>" + sample.Expand("{base64 172}", 1) + "</D></RSAKeyValue>",
		strings.Join(lines[:2], "\n"), strings.Join(lines[:6], "\n"), strings.Join(lines[1:4], "\n"),
		strings.Join(lines[5:], "\n"), strings.Join(lines[len(lines)-2:], "\n"), strings.Join(lines[:len(lines)-1],
			"\n"),
	}
	for _, separator := range []string{"\r\n", `\n`, `\\n`, `\r\n`, "", " ", "\n      ", "\n// ", "\n+",
		"\n    12\t", "\\n\" +\n\t\t\"", "',\n  '", "\\n\\\n", "&#10;", "<br>"} {
		forms = append(forms, strings.Join(lines, separator))
	}
	return forms
}

func TestAKeyIsFoundWhole(t *testing.T) {
	for _, key := range keyForms() {
		expect(t, key, key)
		expect(t, "Some words.\n\nx = \""+key+"\"\n\nMore words.\n", key)
	}
}

func TestKeysOfEveryAlgorithmAreFoundBareAndPublicOnesAreNot(t *testing.T) {
	rsaKey := must(rsa.GenerateKey(rand.Reader, 1024))
	edKey := ed25519.NewKeyFromSeed([]byte(sample.Expand("{alnum 32}", 1)))
	private := [][]byte{
		x509.MarshalPKCS1PrivateKey(rsaKey), must(x509.MarshalPKCS8PrivateKey(rsaKey)),
		must(x509.MarshalPKCS8PrivateKey(edKey)),
		must(x509.MarshalPKCS8PrivateKey(must(ecdh.X25519().GenerateKey(rand.Reader)))),
		[]byte("openssh-key-v1\x00" + sample.Expand("{alnum 200}", 1)),
	}
	template := &x509.Certificate{}
	public := [][]byte{
		x509.MarshalPKCS1PublicKey(&rsaKey.PublicKey), must(x509.MarshalPKIXPublicKey(rsaKey.Public())),
		must(x509.CreateCertificate(rand.Reader, template, template, rsaKey.Public(), rsaKey)),
		must(x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, rsaKey)),
	}
	for _, curve := range []elliptic.Curve{elliptic.P224(), elliptic.P256(), elliptic.P384(), elliptic.P521()} {
		key := must(ecdsa.GenerateKey(curve, rand.Reader))
		private = append(private, must(x509.MarshalECPrivateKey(key)), must(x509.MarshalPKCS8PrivateKey(key)))
		public = append(public, must(x509.MarshalPKIXPublicKey(key.Public())))
	}
	for _, der := range private {
		bare := base64.StdEncoding.EncodeToString(der)
		expect(t, "x = '"+bare+"'", bare)
	}
	for _, der := range public {
		expect(t, "x = '"+base64.StdEncoding.EncodeToString(der)+"'")
		expect(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})))
	}
}

func TestNeighbouringBlocksStayApart(t *testing.T) {
	a, b := sample.Value(sample.PrivateKey, 1), sample.Value(sample.PrivateKey, 2)
	expect(t, a+"\n"+armoured("CERTIFICATE", noiseLines(9))+"\n"+b, a, b)
}

func TestOnlyThePrivateMembersOfAJWKAreFound(t *testing.T) {
	x, d := sample.Expand("{base64url 43}", 1), sample.Expand("{base64url 43}", 2)
	expect(t, fmt.Sprintf(`{"d": %q, "kty": "EC", "x": %q}`, d, x), d)
	expect(t, fmt.Sprintf(`"{\"kty\":\"oct\",\"k\":\"%s\"}"`, d), d)
	expect(t, fmt.Sprintf(`{ kty: 'OKP', x: '%s', d: '%s' }`, x, d), d)
	expect(t, fmt.Sprintf(`[{"kty": "EC", "x": %q}, {"d": %q}]`, x, d))
}

func TestPKCS12IsAKeyOnlyIfItHoldsOne(t *testing.T) {
	type content struct {
		Type asn1.ObjectIdentifier
		Data []byte
	}
	store := func(bag int) string {
		safe := must(asn1.Marshal(content{asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 12, 10, 1, bag},
			must(base64.StdEncoding.DecodeString(sample.Expand("{base64 800}", 1)))}))
		return base64.StdEncoding.EncodeToString(must(asn1.Marshal(struct {
			Version int
			Safe    content
		}{3, content{asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 7, 1}, safe}})))
	}
	const keyBag, certificateBag = 2, 3
	expect(t, "store: "+store(keyBag), store(keyBag))
	expect(t, "store: "+store(certificateBag))
	// The key may be in the part that was cut off.
	expect(t, "store: "+store(certificateBag)[:400], store(certificateBag)[:400])
}

func TestTalkOfKeysPasses(t *testing.T) {
	header, footer := "-----BEGIN RSA PRIVATE KEY-----", "-----END RSA PRIVATE KEY-----"
	opening := strings.Split(sample.Value(sample.PrivateKey, 1), "\n")[1]
	for _, text := range []string{
		header, footer, header + "\n" + footer, header + footer[1:], footer + footer[1:],
		`if (pem.startsWith("` + header + `")) { return decodeTraditionalOpenSSLPrivateKey(pem.replace("` +
			footer + `", "")); }`,
		`const head = "` + header + `\n";` + "\nreturn head + base64EncodedPrivateKeyMaterial + \"" + footer + `";`,
		`marker = "` + header + "\"\npublic = `" + armoured("PUBLIC KEY", noiseLines(4)) + "`",
		armoured("CERTIFICATE", noiseLines(4)) + "\nend = '" + footer + "'",
		armoured("RSA PRIVATE KEY", "..."),
		armoured("RSA PRIVATE KEY", opening+"..."),
		armoured("RSA PRIVATE KEY", opening+"\n...\n"+noiseLines(1)),
		armoured("RSA PRIVATE KEY", "paste your private key here, all lines of it"),
		armoured("RSA PRIVATE KEY", strings.Repeat(strings.Repeat("X", 64)+"\n", 4)+"XXXX"),
		armoured("RSA PRIVATE KEY", strings.Repeat(strings.Repeat("A", 64)+"\n", 4)+"AAAA"),
		armoured("RSA PRIVATE KEY", "${PRIVATE_KEY_BODY}"),
	} {
		expect(t, text)
	}
}
