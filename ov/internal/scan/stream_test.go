package scan

import (
	"encoding/base64"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/detectors/secret/sample"
)

func scanReader(r io.Reader) Report {
	scanner := Start(Exclusions{})
	scanner.AddReader("in", r, secret.Scan)
	return scanner.Finish()
}

// scanWhole is the reference: one scan of all the text, with positions counted from its start.
func scanWhole(text string) []Finding {
	locate := func(offset int) (line, column int) {
		lines := strings.Split(text[:offset], "\n")
		return len(lines), len([]rune(lines[len(lines)-1])) + 1
	}
	var findings []Finding
	for _, f := range secret.Scan(text) {
		found := Finding{File: "in", Detector: f.Detector, Severity: f.Severity}
		found.Label = labelBefore(text[:f.Start])
		found.Line, found.Column = locate(f.Start)
		found.EndLine, found.EndColumn = locate(f.End)
		findings = append(findings, found)
	}
	return findings
}

func TestWindowsChangeNoFinding(t *testing.T) {
	for _, filler := range []string{"a line of some length, with an é in it\r\n", "één lange regel "} {
		for _, value := range []string{sample.Value(sample.GitHub, 1), sample.Value(sample.PrivateKey, 1)} {
			for _, shift := range []int{0, 20, len(value)} {
				var text strings.Builder
				edges := []int{windowLength - 2*margin, windowLength - margin, windowLength, 2*windowLength - 3*margin}
				for _, edge := range edges {
					room := edge - shift - text.Len()
					text.WriteString(strings.Repeat(filler, room/len(filler)) + strings.Repeat(" ",
						room%len(filler)) + value + " ")
				}
				want := scanWhole(text.String())
				diff := cmp.Diff(want, scanReader(strings.NewReader(text.String())).Findings)
				if diff != "" || len(want) != 4 {
					t.Errorf("%d findings, shifted by %d:\n%s", len(want), shift, diff)
				}
			}
		}
	}
}

func TestBase64LongerThanAWindowIsDecoded(t *testing.T) {
	plain := strings.Repeat("nothing here\n", windowLength/10) + sample.Value(sample.AWS, 1)
	if got := scanReader(strings.NewReader(base64.StdEncoding.EncodeToString([]byte(plain)))).Findings; len(got) != 1 {
		t.Errorf("found %v", got)
	}
}

func TestEncodingsWithAByteOrderMarkReadAlike(t *testing.T) {
	text := "é " + sample.Value(sample.GitHub, 1) + "\r\n" + strings.Repeat("more\r\n", 3000) + sample.Value(sample.AWS,
		1)
	for name, encode := range map[string]func(string) (string, error){
		"UTF-8":    unicode.UTF8BOM.NewEncoder().String,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
	} {
		encoded, err := encode(text)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(scanWhole(text), scanReader(strings.NewReader(encoded)).Findings); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestAFailedReadIsAnErrorAndKeepsItsFindings(t *testing.T) {
	report := scanReader(io.MultiReader(strings.NewReader(sample.Value(sample.AWS, 1)),
		iotest.ErrReader(errors.New("disk gone"))))
	if len(report.Findings) != 1 || !cmp.Equal(report.Errors, []Problem{{"in", "disk gone"}}) {
		t.Errorf("report = %+v", report)
	}
}
