package mcpsource

import (
	"path"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
)

const (
	alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	maxSpec       = 280
)

// NPMOrigin reads what npx takes. Only a plain name and version become an NPM origin:
// for anything else, such as a Git address, fetching would run the package's scripts.
func NPMOrigin(spec string) Origin {
	if o, ok := pathOrigin(spec); ok {
		return o
	}
	name, version := spec, ""
	if at := strings.LastIndexByte(spec, '@'); at > 0 {
		name, version = spec[:at], spec[at+1:]
	}
	scope, bare, scoped := strings.Cut(name, "/")
	if !scoped {
		scope, bare = "@x", name
	}
	goodName := strings.HasPrefix(scope, "@") && plainName(scope[1:]) && plainName(bare)
	isFile := strings.HasPrefix(version, ".") || IsArchive(version)
	goodVersion := strings.Trim(version, alphanumerics+".^~<>=*|+- ") == "" && !isFile
	if len(spec) > maxSpec || !goodName || !goodVersion {
		return Origin{Kind: Elsewhere, Name: spec}
	}
	// "latest" is kept: npx obeys that tag, but for a bare name it passes over a release that is deprecated.
	return Origin{Kind: NPM, Name: name, Version: version}
}

// PyPIOrigin reads what uvx and pipx take. A lower bound means the newest release; other ranges need a resolver.
func PyPIOrigin(spec string) Origin {
	if o, ok := pathOrigin(spec); ok {
		return o
	}
	rest := strings.TrimLeft(spec, alphanumerics+"._-")
	name := spec[:len(spec)-len(rest)]
	if strings.HasPrefix(rest, "[") {
		_, rest, _ = strings.Cut(rest, "]")
	}
	rest = strings.ReplaceAll(rest, " ", "")
	version := strings.TrimLeft(rest, "=@>")
	goodVersion := version == "" || version != rest && strings.Trim(version, alphanumerics+".+!") == ""
	if len(spec) > maxSpec || !plainName(name) || !goodVersion {
		return Origin{Kind: Elsewhere, Name: spec}
	}
	if version == "latest" || strings.HasPrefix(rest, ">") {
		version = ""
	}
	name = strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(name))
	return Origin{Kind: PyPI, Name: name, Version: version}
}

func pathOrigin(spec string) (Origin, bool) {
	spec = strings.TrimPrefix(strings.TrimPrefix(spec, "file://"), "file:")
	local := words.Like(spec, ".* /* ~/*") || IsArchive(spec) && !strings.ContainsAny(spec, ":@")
	return Origin{Kind: Path, Name: spec}, local
}

func plainName(name string) bool {
	return name != "" && strings.Contains(alphanumerics, name[:1]) && strings.Trim(name, alphanumerics+"._-") == ""
}

// IsArchive reports whether a file is named as a packed package is.
func IsArchive(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".tgz", ".gz", ".tar", ".whl", ".zip":
		return true
	}
	return false
}
