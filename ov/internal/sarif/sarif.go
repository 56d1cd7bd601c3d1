// Package sarif writes a scan's report in the format that code hosts read.
package sarif

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/ov-guard/ov/detectors/secret"
	"github.com/ov-guard/ov/ov/internal/scan"
	"github.com/ov-guard/ov/shared/verdict"
)

const (
	risk = "Anyone who can read this file, or its history, can use the credential."
	help = "Rotate the credential, store it with `ov vault set`, and supply it at run time with `ov run`."
)

// object is a JSON object. SARIF nests too many kinds of them to give each a type.
type object = map[string]any

// Log returns a report as a SARIF 2.1.0 log, for encoding as JSON.
func Log(r scan.Report, version string) any {
	descriptions := map[string]string{}
	for _, d := range secret.Detectors() {
		descriptions[d.Name] = d.Description
	}
	var names []string
	worst := map[string]verdict.Severity{}
	results := []result{}
	alike := map[[3]string]int{}
	for _, f := range r.Findings {
		if worst[f.Detector] == 0 {
			names = append(names, f.Detector)
		}
		worst[f.Detector] = max(worst[f.Detector], f.Severity)
		identity := [3]string{filepath.ToSlash(f.File), f.Detector, f.Label}
		alike[identity]++
		// A digest of the value or of its line would let a weak password be guessed.
		digest := sha256.Sum256(fmt.Appendf(nil, "%q", identity))
		fingerprint := fmt.Sprintf("%x:%d", digest[:8], alike[identity])
		results = append(results, result{f, slices.Index(names, f.Detector), fingerprint})
	}
	rules := []object{}
	for _, name := range names {
		_, score := rating(worst[name])
		description := cmp.Or(descriptions[name], "Credential defined by a policy")
		rules = append(rules, object{
			"id":               name,
			"shortDescription": object{"text": description},
			"fullDescription":  object{"text": description + ". " + risk},
			"help":             object{"text": help},
			"properties":       object{"tags": []string{"security"}, "security-severity": score},
		})
	}
	problems := append(notifications("error", r.Errors), notifications("warning", r.Warnings)...)
	return object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "ov", "version": version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
			"invocations": []object{{
				"executionSuccessful":        len(r.Errors) == 0,
				"toolExecutionNotifications": problems,
			}},
		}},
	}
}

// result builds its objects only while it is encoded, since those of a whole report would take 5 KB a finding.
type result struct {
	scan.Finding
	ruleIndex   int
	fingerprint string
}

func (r result) MarshalJSON() ([]byte, error) {
	place := artifact(r.File)
	place["region"] = object{
		"startLine": r.Line, "startColumn": r.Column,
		"endLine": r.EndLine, "endColumn": r.EndColumn,
	}
	level, _ := rating(r.Severity)
	return json.Marshal(object{
		"ruleId":     r.Detector,
		"ruleIndex":  r.ruleIndex,
		"level":      level,
		"message":    object{"text": fmt.Sprintf("Credential found by %s (%s).", r.Detector, r.Severity)},
		"locations":  []object{{"physicalLocation": place}},
		"properties": object{"severity": r.Severity},
		// GitHub reads no other kind of fingerprint.
		"partialFingerprints": object{"primaryLocationLineHash": r.fingerprint},
	})
}

// rating returns a severity's SARIF level, and the score by which GitHub gives it the same name.
func rating(severity verdict.Severity) (level, score string) {
	switch severity {
	case verdict.Critical:
		return "error", "9.5"
	case verdict.High:
		return "error", "8.0"
	default:
		return "warning", "5.5"
	}
}

func notifications(level string, problems []scan.Problem) []object {
	list := []object{}
	for _, p := range problems {
		list = append(list, object{
			"level":     level,
			"message":   object{"text": p.Reason},
			"locations": []object{{"physicalLocation": artifact(p.File)}},
		})
	}
	return list
}

// artifact returns the physical location of a whole file, as a relative or a file: URI.
func artifact(path string) object {
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
	}
	return object{"artifactLocation": object{"uri": uri.String()}}
}
