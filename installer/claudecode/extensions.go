package claudecode

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"github.com/ov-guard/ov/installer"
	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/installer/internal/servers"
	"github.com/ov-guard/ov/installer/internal/settings"
	"github.com/ov-guard/ov/shared/agent"
)

// Bounds on the YAML that is read, since aliases multiply its size.
const maxFrontmatter, maxAliases = 16 << 10, 8

// extensionFolders lists the folders below which subagents and skills are kept: the user's, then the project's.
func (p place) extensionFolders() []installer.Source {
	folders := []installer.Source{{Scope: installer.User, Path: p.userDir()}}
	root := p.projectRoot()
	for dir, below := p.dir, ""; dir != below && below != root; dir, below = filepath.Dir(dir), dir {
		if folder := filepath.Join(dir, ".claude"); folder != p.userDir() && dir != string(p.home) {
			folders = append(folders, installer.Source{Scope: installer.Project, Path: folder})
		}
	}
	return append(folders, installer.Source{Scope: installer.Managed, Path: filepath.Join(p.managedDir, ".claude")})
}

// extensionServers lists the servers that subagents define, and those of the plugins that are kept among the skills.
func (p place) extensionServers() ([]installer.Server, error) {
	var (
		all  []installer.Server
		errs []error
	)
	for _, folder := range p.extensionFolders() {
		for _, plugin := range skillPlugins(filepath.Join(folder.Path, "skills")) {
			brought, err := plugin.servers()
			all, errs = append(all, brought...), append(errs, err)
		}
		agents := filepath.Join(folder.Path, "agents")
		// The walk itself never fails: a folder that cannot be read has no subagent.
		_ = fs.WalkDir(os.DirFS(agents), ".", func(name string, _ fs.DirEntry, _ error) error {
			if strings.EqualFold(filepath.Ext(name), ".md") {
				defined, err := subagentServers(settings.At(folder.Scope, agents, name))
				all, errs = append(all, defined...), append(errs, err)
			}
			return nil
		})
	}
	return all, errors.Join(errs...)
}

// skillPlugins lists the skills' folders that have a plugin's manifest, and so load with no setting.
func skillPlugins(skills string) []plugin {
	entries, _ := os.ReadDir(skills) // no folder, no skills
	var plugins []plugin
	for _, entry := range entries {
		dir := filepath.Join(skills, entry.Name())
		if _, err := os.Stat(filepath.Join(dir, pluginManifest)); err != nil {
			continue
		}
		name := entry.Name()
		// Listing its servers reports a broken manifest.
		if manifest, err := settings.At(installer.Plugin, dir, pluginManifest).Load(); err == nil {
			name = cmp.Or(manifest.Root.Get("name").Text(), name)
		}
		plugins = append(plugins, plugin{name: name, dir: dir})
	}
	return plugins
}

// subagentServers lists the servers that a subagent's frontmatter defines. A bare name refers to one defined elsewhere.
func subagentServers(file settings.File) ([]installer.Server, error) {
	if info, err := os.Stat(file.Path); err != nil || !info.Mode().IsRegular() {
		return nil, nil //nolint:nilerr // a dangling link defines nothing
	}
	content, err := os.ReadFile(file.Path)
	if err != nil {
		return nil, err
	}
	member := frontmatterMember(string(content), servers.Key)
	if member == "" {
		return nil, nil
	}
	doc, ok := parseYAML(member)
	if !ok {
		return nil, fmt.Errorf("%s: %s is not valid YAML, or is too large to read", file.Path, servers.Key)
	}
	var all []installer.Server
	listed := doc.Root.Get(servers.Key)
	for _, item := range append(listed.Items(), listed) {
		all = append(all, servers.Table{File: file}.Servers(agent.ClaudeCode.ID, item)...)
	}
	return all, nil
}

// frontmatterMember returns the lines of one key. The others are often not valid YAML, which the client forgives.
func frontmatterMember(content, key string) string {
	opening, rest, _ := strings.Cut(strings.TrimPrefix(content, "\ufeff"), "\n")
	if strings.TrimSpace(opening) != "---" {
		return ""
	}
	var member strings.Builder
	inside := false
	for line := range strings.Lines(strings.ReplaceAll(rest, "\r\n", "\n")) {
		if strings.HasPrefix(line, "---") {
			break
		}
		if continues := strings.ContainsAny(line[:1], " \t\n#-]}"); !continues {
			name, _, _ := strings.Cut(line, ":")
			inside = strings.Trim(name, `"' `) == key
		}
		if inside {
			member.WriteString(line)
		}
	}
	return member.String()
}

// parseYAML gives no error, since the parser's would quote the text, which may hold a credential.
func parseYAML(text string) (*jsonedit.Document, bool) {
	if len(text) > maxFrontmatter {
		return nil, false
	}
	aliases := slices.DeleteFunc(lexer.Tokenize(text), func(t *token.Token) bool { return t.Type != token.AliasType })
	if len(aliases) > maxAliases {
		return nil, false
	}
	converted, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return nil, false
	}
	doc, err := jsonedit.Parse(converted)
	return doc, err == nil
}
