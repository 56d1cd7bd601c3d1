package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ov-guard/ov/detectors/mcpsource"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/ov/internal/mcp/fetch"
	"github.com/ov-guard/ov/ov/internal/mcp/osv"
	"github.com/ov-guard/ov/ov/internal/mcp/report"
	"github.com/ov-guard/ov/ov/internal/mcp/source"
	"github.com/ov-guard/ov/ov/internal/mcp/store"
	"github.com/ov-guard/ov/ov/internal/mcp/target"
	"github.com/ov-guard/ov/shared/verdict"
	"github.com/ov-guard/ov/shared/wildcard"
)

// How long a scan is trusted. Even a fixed release gains advisories, and what failed may work later.
const (
	keepFixed      = 7 * 24 * time.Hour
	keepMoving     = 24 * time.Hour
	keepIncomplete = time.Hour
)

// maxFindings bounds a report. The most severe are kept.
const maxFindings = 200

// scan checks a target's code, if it has any, and caches the result. The earlier entry is the one it replaces.
func (g Vetter) scan(ctx context.Context, t target.Target, earlier store.Entry) (store.Entry, error) {
	ctx, cancel := context.WithTimeout(ctx, store.ScanTimeout)
	defer cancel()
	entry := store.Entry{Rules: mcpsource.Revision, Settings: g.lookUps(t)}
	if t.Kind == target.Local {
		entry.Stamp = source.Stamp(t.Name) // before reading, so that a change meanwhile is not missed
	}
	r := &entry.Report
	r.Target, r.ScannedAt = t.String(), time.Now().UTC().Truncate(time.Second)
	if t.HasSource() {
		p, err := g.fetch(ctx, t)
		r.Release, r.Digest = p.Version, p.Digest
		checkSource(r, t, p, err)
	}
	if t.Packaged() {
		carryOver(r, earlier.Report, g.checkAdvisories(ctx, r, t))
	}
	if r.Sort(); len(r.Findings) > maxFindings {
		r.Notes = append(r.Notes, fmt.Sprintf("%d lesser findings are left out.", len(r.Findings)-maxFindings))
		r.Findings = r.Findings[:maxFindings]
	}

	pinned := target.Target{Kind: t.Kind, Name: t.Name, Version: r.Release}
	err := g.keep(entry, pinned)
	if pinned != t {
		err = g.keep(entry, t)
	}
	return entry, err
}

func (g Vetter) keep(entry store.Entry, as target.Target) error {
	lifetime := keepFixed
	if len(entry.Gaps) > 0 {
		lifetime = keepIncomplete
	} else if as.Version != entry.Release {
		lifetime = keepMoving
	}
	entry.Target, entry.Expires = as.String(), entry.ScannedAt.Add(lifetime)
	if err := g.Store().Put(store.Scans, entry); err != nil {
		return fmt.Errorf("the result could not be cached: %w", err)
	}
	return nil
}

// lookUps stands for the settings that bear on a target's scan.
func (g Vetter) lookUps(t target.Target) string {
	if !t.Packaged() {
		return ""
	}
	var indexes []string
	if t.Kind == target.PyPI {
		indexes, _ = g.pythonIndexes() // the scan reports it
	}
	return target.Hash(fmt.Sprint(g.Settings.OSV), g.Settings.OSVURL, fmt.Sprint(indexes))[:16]
}

func (g Vetter) fetch(ctx context.Context, t target.Target) (*source.Package, error) {
	switch t.Kind {
	case target.NPM:
		return fetch.NPM(ctx, t.Name, t.Version)
	case target.PyPI:
		indexes, err := g.pythonIndexes()
		if err != nil {
			return &source.Package{}, err
		}
		return fetch.PyPI(ctx, indexes, t.Name, t.Version)
	case target.Local:
		return source.Local(t.Name)
	}
	return &source.Package{}, errOpaque
}

var errOpaque = errors.New("ov reads scripts, and releases from the user's own registries; this server is neither")

func (g Vetter) pythonIndexes() ([]string, error) {
	if g.Settings.PyPIURL != "" {
		return []string{g.Settings.PyPIURL}, nil
	}
	return fetch.PythonIndexes(g.Home)
}

func checkSource(r *report.Report, t target.Target, p *source.Package, fetching error) {
	defer func() { // a background scan that died would leave the hook asking for ever
		if recover() != nil {
			r.Miss(report.Source, errors.New("ov failed while reading it, which is a bug in ov"))
		}
	}()
	result := mcpsource.Scan(p.Files)
	for _, f := range result.Findings {
		r.Add(r.Digest, f)
	}
	if result.Sources > 0 {
		r.Abilities = &result.Abilities
	}
	if errors.Is(fetching, source.ErrMismatch) {
		match := rule.Match{Rule: rule.DigestMismatch, Severity: verdict.Critical}
		r.Add(r.Target+r.Digest, mcpsource.Finding{Match: match, File: "package"})
	}
	switch {
	case fetching != nil && r.Digest == "" && t.Packaged():
		r.Miss(report.Download, fetching)
	case fetching != nil:
		r.Miss(report.Source, fetching)
	case len(result.Unreadable) > 0:
		count := len(result.Unreadable)
		r.Miss(report.Source, fmt.Errorf("%d of its files are malformed or nest too deeply to follow", count))
	case result.Sources == 0:
		r.Miss(report.Source, errors.New("it has no JavaScript, TypeScript or Python source"))
	}
	if p.Compiled > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("Compiled files were not read (%d).", p.Compiled))
	}
}

// checkAdvisories reports whether OSV gave a whole answer.
func (g Vetter) checkAdvisories(ctx context.Context, r *report.Report, t target.Target) bool {
	// Malware is soon taken off a registry, so a release that cannot be downloaded is still looked up.
	release := r.Release
	if release == "" && (t.Kind == target.PyPI || !mcpsource.NPMOrigin(t.Name+"@"+t.Version).Unpinned()) {
		release = t.Version
	}
	var (
		advisories []osv.Advisory
		err        error
	)
	switch ecosystem := strings.Replace(string(t.Kind), "pypi", "PyPI", 1); {
	case !g.Settings.OSV:
		r.Notes = append(r.Notes, "The OSV look-up is turned off.")
	case release == "":
		err = errors.New("the version is not known")
	default:
		advisories, err = osv.Query(ctx, g.Settings.OSVURL, ecosystem, t.Name, release)
	}
	for _, a := range advisories {
		id := rule.Advisory
		if a.Malware {
			id = rule.Malware
		}
		match := rule.Match{Rule: id, Severity: a.Severity}
		r.Add(cmp.Or(r.Digest, r.Target), mcpsource.Finding{Match: match, File: "osv:" + a.ID})
	}
	if err != nil {
		r.Miss(report.Advisories, err)
	}
	return err == nil && g.Settings.OSV
}

// carryOver keeps the earlier findings that this scan could not look at again, so that being offline clears nothing.
func carryOver(r *report.Report, earlier report.Report, osvAnswered bool) {
	for _, f := range earlier.Findings {
		unchecked := r.Digest == ""
		if f.Rule == rule.Advisory || f.Rule == rule.Malware {
			unchecked = !osvAnswered && (unchecked || r.Digest == earlier.Digest)
		}
		if unchecked && !slices.ContainsFunc(r.Findings, func(found report.Finding) bool { return found.ID == f.ID }) {
			r.Findings = append(r.Findings, f)
		}
	}
}

// ScanForHook is the scan that a hook starts, which names its target exactly. The hook's environment
// may be a project's choosing, so all that could steer npm elsewhere is first dropped from this process's.
func (g Vetter) ScanForHook(ctx context.Context, name string) error {
	defer g.Store().Release(name)
	for _, variable := range os.Environ() {
		key, _, _ := strings.Cut(variable, "=")
		steering := []string{"NPM_CONFIG_*", "NODE_OPTIONS", "NODE_TLS_REJECT_UNAUTHORIZED"}
		if wildcard.MatchAny(steering, strings.ToUpper(key)) {
			if err := os.Unsetenv(key); err != nil {
				return err
			}
		}
	}
	t, ok := target.Parse(name, g.Place)
	if !ok {
		t = target.Target{Kind: target.Local, Name: g.Place.Resolve(name)}
	}
	earlier, _ := g.Store().Get(store.Scans, t.String())
	var err error
	if g.Settings, err = LoadSettings(g.Home); err != nil && t.Packaged() {
		// Nobody sees this process's errors, so the next attempt is told instead.
		earlier.Target, earlier.ScannedAt, earlier.Gaps = t.String(), time.Now(), nil
		earlier.Rules = mcpsource.Revision
		earlier.Miss(report.Download, err)
		return g.keep(earlier, t)
	}
	_, err = g.scan(ctx, t, earlier)
	return err
}
