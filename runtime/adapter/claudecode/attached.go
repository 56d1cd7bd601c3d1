package claudecode

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/wildcard"
)

// standIn lists the files that the client is about to send with no hook, for a session whose module does not see them.
func (e *envelope) standIn() {
	ev := e.Event()
	switch {
	case ev.Phase == event.Prompt && !ev.Notification:
		ev.Attached = changedFiles(ev)
		if line, ok := strings.CutPrefix(strings.TrimSpace(e.Input.Whole.Text), "/"); ok && line != "" {
			name := strings.Fields(line)[0]
			e.attachCommand(name, strings.TrimSpace(line[len(name):]))
		}
	case ev.Phase == event.BeforeTool && ev.Tool == "Skill":
		e.attachCommand(strings.TrimPrefix(e.Input.Text("skill"), "/"), e.Input.Text("args"))
	case ev.Phase == event.AfterTool && startsWatching(ev):
		ev.Attached = []event.Attachment{{Cause: event.Watched, File: event.Action{Path: ev.Actions[0].Path}}}
	}
}

// callList lists the main agent's calls: "+PATH" for a write after which the client
// watches that file, "-PATH" for a Read, which ends that, and "." for any other.
const callList = ".calls"

func callEntry(e *event.Event) string {
	switch {
	case startsWatching(e):
		return "+" + e.Actions[0].Path
	case e.Tool == "Read":
		return "-" + e.Actions[0].Path
	}
	return "."
}

func startsWatching(e *event.Event) bool {
	if e.Subagent != "" || e.Class != event.WriteTool || len(e.Actions) == 0 {
		return false
	}
	// Of these the client says only that they have changed.
	name := strings.ToLower(filepath.Base(e.Actions[0].Path))
	isSample := wildcard.MatchAny([]string{"*example*", "*sample*", "*template*", "*dist*"}, name)
	isDotenv := wildcard.MatchAny([]string{"*.env", ".env.*"}, name) && !isSample
	return !isDotenv && !wildcard.MatchAny([]string{
		"*.pem", "*.key", "*_rsa", "*_dsa", "*_ecdsa", "*_ed25519",
		"*secrets.json", "*secrets.toml", "*secrets.yaml", "*secrets.yml",
		"*secret.json", "*secret.toml", "*secret.yaml", "*secret.yml",
	}, name)
}

// changedFiles returns the watched files that have changed since the last call, after which the client looked too.
func changedFiles(e *event.Event) []event.Attachment {
	list := notesOf(e).path(callList)
	last, err := os.Stat(list)
	if err != nil {
		return nil
	}
	content, _ := os.ReadFile(list)
	var changed []event.Attachment
	seen := map[string]bool{}
	for _, entry := range slices.Backward(strings.Split(string(content), "\n")) {
		if len(entry) < 2 || seen[entry[1:]] {
			continue
		}
		path := entry[1:]
		seen[path] = true
		if entry[0] != '+' {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.ModTime().After(last.ModTime()) {
			changed = append(changed, event.Attachment{Cause: event.Changed, File: event.Action{Path: path}})
		}
	}
	return changed
}

// maxCommandFile is the size past which a file is no slash command or skill.
const maxCommandFile = 1 << 20

// attachCommand adds the body of a slash command or skill, and the files that it mentions with @.
func (e *envelope) attachCommand(name, arguments string) {
	ev := e.Event()
	for _, file := range commandFiles(ev, name) {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxCommandFile {
			continue
		}
		content, _ := os.ReadFile(file)
		body := strings.NewReplacer(
			"$ARGUMENTS", arguments, "${CLAUDE_SKILL_DIR}", filepath.Dir(file), "${CLAUDE_PROJECT_DIR}", ev.Launch,
		).Replace(string(content))
		if strings.Contains(body, "@$") {
			body += " @" + strings.Join(strings.Fields(arguments), " @") // Any one of them may be meant.
		}
		for _, read := range append(e.mentionsIn(body), event.Action{Path: file}) {
			ev.Attached = append(ev.Attached, event.Attachment{Cause: event.InCommand, File: read})
		}
	}
}

// commandFiles returns the files that may define a name: the user's, the project's, and those of installed plugins.
func commandFiles(e *event.Event, name string) []string {
	var files []string
	add := func(folder, name string) {
		name = strings.ReplaceAll(name, ":", "/")
		files = append(files,
			filepath.Join(folder, "commands", name+".md"), filepath.Join(folder, "skills", name, "SKILL.md"))
	}
	user := profile.Folder(e.Place)
	add(user, name)
	for dir := e.Launch; ; dir = filepath.Dir(dir) {
		add(filepath.Join(dir, profile.UserFolder), name)
		if len(dir) <= len(e.Project) || dir == filepath.Dir(dir) {
			break
		}
	}
	if plugin, own, ok := strings.Cut(name, ":"); ok {
		versions, _ := filepath.Glob(filepath.Join(user, "plugins", "cache", "*", plugin, "*"))
		for _, folder := range append(versions, filepath.Join(user, "skills", plugin)) {
			add(folder, own)
		}
	}
	return files
}
