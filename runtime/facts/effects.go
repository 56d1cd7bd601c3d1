package facts

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/destruction"
	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/shell"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/urltext"
	"github.com/ov-guard/ov/shared/wildcard"
)

// Effects returns all that the call does, by whatever tool. Its Inert is empty: see ScriptOf.
func (c *Call) Effects() *effect.Script {
	if c.whole == nil {
		c.whole = &effect.Script{}
		for _, action := range c.Actions {
			c.understand(action)
		}
	}
	return c.whole
}

// ScriptOf returns the analysis of one of the call's command lines, or nil if the call runs no such text.
func (c *Call) ScriptOf(command string) *effect.Script {
	c.Effects()
	return c.scripts[command]
}

func (c *Call) understand(action event.Action) {
	whole := c.whole
	switch action.Kind {
	case event.Run:
		script := shell.Analyze(action.Command, shell.Setting{
			Layout: c.Layout(),
			Dir:    cmp.Or(action.Path, c.Dir, "/"+effect.Unknown),
			Disk:   &c.Disk,
			Git:    c,
			Masked: c.callsServerTool("vault_run"),
		})
		if c.scripts == nil {
			c.scripts = map[string]*effect.Script{}
		}
		c.scripts[action.Command] = script
		whole.Add(script)
	case event.RunOther:
		whole.Opaque, whole.Unnamed = true, true
	default:
		whole.Effects = append(whole.Effects, c.lift(action)...)
	}
}

// lift says in effects what a file or fetch tool does, so that one rule serves every tool.
func (c *Call) lift(action event.Action) []effect.Effect {
	file := effect.Source{Origin: effect.File, Name: action.Path}
	read := effect.Effect{Kind: effect.Read, Path: action.Path}
	switch action.Kind {
	case event.Read:
		return []effect.Effect{read, {Kind: effect.Show, From: file}}
	case event.Search:
		file.Searched, file.Tree = true, !c.Disk.IsFile(action.Path)
		if file.Tree && !strings.HasPrefix(action.Glob, "!") {
			file.Matching = action.Glob
		}
		read.Tree, read.Matching = file.Tree, file.Matching
		if action.NamesOnly {
			return []effect.Effect{read}
		}
		return []effect.Effect{read, {Kind: effect.Show, From: file}}
	case event.Write:
		how := effect.Replace
		if slices.ContainsFunc(action.Changes, func(change event.Change) bool { return !change.Whole }) {
			how = effect.Edit
		}
		return []effect.Effect{{Kind: effect.Write, How: how, Path: action.Path}}
	case event.Delete:
		return []effect.Effect{{Kind: effect.Delete, Path: action.Path, Tree: !c.Disk.IsFile(action.Path)}}
	case event.Copy:
		file.Tree = !c.Disk.IsFile(action.Path)
		written := effect.Effect{Kind: effect.Write, How: effect.Replace, Path: action.Destination, From: file}
		effects := []effect.Effect{read, written}
		if !c.callsServerTool("copy") {
			moved := effect.Effect{Kind: effect.Delete, How: effect.Move, Path: action.Path, Tree: file.Tree}
			effects = append(effects, moved)
		}
		return effects
	case event.CallServer:
		return c.liftServerCall(action)
	case event.Fetch:
		if file, isFile := urltext.FilePath(action.URL); isFile {
			return c.lift(event.Action{Kind: event.Read, Path: path.Clean(file)})
		}
		return []effect.Effect{{Kind: effect.Connect, How: effect.Browse, Host: location.Host(action.URL)}}
	}
	return nil
}

// liftServerCall gives the MCP tools that do what a guarded command does the same operation.
func (c *Call) liftServerCall(action event.Action) []effect.Effect {
	if action.ServerTool == "vault_delete_secret" {
		return []effect.Effect{{Kind: effect.Operate, Operation: "ov-vault"}}
	}
	// A "query" is as often a search, so it takes a database's name to make it SQL.
	name := strings.ToLower(action.Server + " " + action.ServerTool)
	queriesAreSQL := wildcard.MatchAny(databaseNames, name) && !strings.Contains(name, "search")
	arguments := map[string]string{}
	if hasEmptyFilter(c.RawInput) {
		arguments["filter"] = "{}"
	}
	for _, text := range c.Input {
		key := text.Key()
		isSQL := key == "sql" || queriesAreSQL && (key == "query" || key == "statement")
		if isSQL && shell.DestructiveSQL(text.Value) {
			return []effect.Effect{{Kind: effect.Operate, Operation: destruction.DropsData}}
		}
		arguments[key] = text.Value
	}
	if operation := destruction.Tool(action.Server, action.ServerTool, arguments); operation != "" {
		return []effect.Effect{{Kind: effect.Operate, Operation: operation}}
	}
	return nil
}

func hasEmptyFilter(arguments []byte) bool {
	_, value, found := bytes.Cut(arguments, []byte(`"filter"`))
	return found && bytes.HasPrefix(bytes.TrimLeft(value, ": \n\t{"), []byte("}"))
}

var databaseNames = []string{
	"*sql*", "*postgres*", "*database*", "*db*", "*snowflake*", "*bigquery*", "*clickhouse*", "*supabase*", "*neon*",
}

// callsServerTool reports whether the call is to an MCP tool with the given text in its name.
func (c *Call) callsServerTool(text string) bool {
	return slices.ContainsFunc(c.Actions, func(a event.Action) bool {
		return strings.Contains(strings.ToLower(a.ServerTool), text)
	})
}
