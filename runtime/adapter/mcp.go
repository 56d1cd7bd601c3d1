package adapter

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/shellword"
)

const fileScheme = "file://"

// isVaultServer reports whether a server is ov's own, as the installer or the plugin names it.
func isVaultServer(server string) bool { return server == "ov" || server == "plugin_ov_ov" }

// ServerCall describes the call of an MCP tool.
func (t Tool) ServerCall(server, tool string) {
	t.Actions = []event.Action{{Kind: event.CallServer, Server: server, ServerTool: tool}}
	in, name := t.Args, words(tool)
	switch {
	case isVaultServer(server) && (tool == "vault_create_secret" || tool == "vault_update_secret"):
		t.Actions = append(t.Actions, event.Action{Kind: event.StoreSecret})
	case tool == "vault_run":
		command := shellword.Join(in.List("command")...)
		run := event.Action{Kind: event.Run, Command: command, Injected: in.List("secrets")}
		if dir := in.Text("work_dir"); dir != "" {
			run.Path = t.resolve(dir)
		}
		t.Actions = append(t.Actions, run)
	case runsShell(name) && in.Text("command") != "":
		t.Actions = append(t.Actions, event.Action{Kind: event.Run, Command: in.Text("command")})
	case t.touchesLocalFiles(words(server), name):
		t.fileTool(name)
	}
	t.fileURI()
}

// JoinedServerCall is ServerCall for a name that joins the server's and the tool's with a separator
// which both may hold. The longest of the known servers that fits is taken, or else the first word.
func (t Tool) JoinedServerCall(name, separator string, known []string) {
	server, _, _ := strings.Cut(name, separator)
	for _, candidate := range known {
		if len(candidate) > len(server) && strings.HasPrefix(name, candidate+separator) {
			server = candidate
		}
	}
	t.ServerCall(server, strings.TrimPrefix(name[len(server):], separator))
}

// Resource describes the reading of an MCP server's resource.
func (t Tool) Resource() {
	t.Actions = []event.Action{{Kind: event.CallServer, Server: t.Args.Text("server")}}
	t.fileURI()
}

// fileURI adds the Read of a file: address, which is local whatever tool opens it.
func (t Tool) fileURI() {
	for _, key := range [...]string{"uri", "uris", "url"} {
		for _, uri := range t.Args.List(key) {
			if strings.HasPrefix(uri, fileScheme) {
				t.Actions = append(t.Actions, event.Action{Kind: event.Read, Path: t.resolve(uri)})
			}
		}
	}
}

func runsShell(name wordList) bool {
	runsCommand := name.has("run", "exec", "execute", "start") && name.has("command", "process")
	return runsCommand || name.has("shell", "bash", "terminal")
}

// touchesLocalFiles guesses from names, since MCP has no way to declare a file tool.
func (t Tool) touchesLocalFiles(server, name wordList) bool {
	if t.Args.Text("repo", "repository", "owner", "project_id", "bucket") != "" {
		return false
	}
	namedForFiles := name.has("file", "files", "directory") || server.has("fs", "file", "files", "filesystem")
	return namedForFiles || len(name) == 1 || t.Args.Text("file_path", "filePath") != ""
}

func (t Tool) fileTool(name wordList) {
	in := t.Args
	action := event.Action{}
	switch {
	case name.has("info", "stat", "exists", "list", "tree", "metadata"):
		return
	case name.has("move", "copy", "rename"):
		from := in.Text("source", "src", "from", "source_path", "path")
		to := in.Text("destination", "dest", "to", "destination_path", "new_path")
		if from != "" && to != "" {
			action = event.Action{Kind: event.Copy, Path: t.resolve(from), Destination: t.resolve(to)}
			t.Actions = append(t.Actions, action)
		}
		return
	case name.has("delete", "remove"):
		action.Kind = event.Delete
	case name.has("write", "edit", "create", "append", "update", "replace", "patch", "save", "insert"):
		in.MarkInert(func(text event.Text) bool { return partOfEdit(text) == oldText })
		action = event.Action{Kind: event.Write, Changes: t.changes()}
	case name.has("search", "grep", "find"):
		showsLines := name.has("grep", "content", "contents", "text", "code", "pattern")
		action = event.Action{Kind: event.Search, NamesOnly: !showsLines}
	case name.has("read", "get", "cat", "view", "open", "show", "head", "tail", "load", "upload", "attach", "send"):
		action.Kind = event.Read
	default:
		return
	}
	for _, key := range [...]string{
		"path", "paths", "file", "files", "filename", "file_path", "file_paths", "filePath", "filePaths", "filepath",
		"absolute_path", "relative_path", "local_path", "notebook_path", "target_file", "pathInProject",
	} {
		for _, path := range in.List(key) {
			action.Path = t.resolve(path)
			t.Actions = append(t.Actions, action)
		}
	}
}

// wordList is the lower-case words of a name in snake, kebab or camel case.
type wordList []string

func words(name string) wordList {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func (w wordList) has(wanted ...string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return slices.Contains(wanted, word) })
}
