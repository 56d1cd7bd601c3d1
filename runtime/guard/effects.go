package guard

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/detectors/shell"
	"github.com/ov-guard/ov/shared/event"
)

// understanding is what has been worked out about a call's actions.
type understanding struct {
	whole   *effect.Script
	scripts map[string]*effect.Script
	deeds   []*deed
	disk    disk
}

// Effects returns all that the call does, by whatever tool. Its Inert is empty: see ScriptOf.
func (c *Call) Effects() *effect.Script {
	if c.understood.whole == nil {
		c.understood.whole = &effect.Script{}
		for _, action := range c.Actions {
			c.understand(action)
		}
	}
	return c.understood.whole
}

// ScriptOf returns the analysis of one of the call's command lines, or nil if the call runs no such text.
func (c *Call) ScriptOf(command string) *effect.Script {
	c.Effects()
	return c.understood.scripts[command]
}

func (c *Call) understand(action event.Action) {
	whole := c.understood.whole
	switch action.Kind {
	case event.Run:
		script := shell.Analyze(action.Command, shell.Setting{
			Layout: c.layout(), Dir: cmp.Or(action.Path, c.Dir, "/"+effect.Unknown), Disk: c.disk(), Masked: c.callsServerTool("vault_run"),
		})
		if c.understood.scripts == nil {
			c.understood.scripts = map[string]*effect.Script{}
		}
		c.understood.scripts[action.Command] = script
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
		file.Searched, file.Tree = true, !c.isFile(action.Path)
		if file.Tree && !strings.HasPrefix(action.Glob, "!") {
			file.Matching = action.Glob
		}
		if read.Tree, read.Matching = file.Tree, file.Matching; action.NamesOnly {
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
		return []effect.Effect{{Kind: effect.Delete, Path: action.Path, Tree: !c.isFile(action.Path)}}
	case event.Copy:
		file.Tree = !c.isFile(action.Path)
		effects := []effect.Effect{read, {Kind: effect.Write, How: effect.Replace, Path: action.Destination, From: file}}
		if !c.callsServerTool("copy") {
			effects = append(effects, effect.Effect{Kind: effect.Delete, How: effect.Move, Path: action.Path, Tree: file.Tree})
		}
		return effects
	case event.CallServer:
		return c.liftServerCall(action)
	case event.Fetch:
		if address, err := url.Parse(action.URL); err == nil && address.Scheme == "file" {
			return c.lift(event.Action{Kind: event.Read, Path: path.Clean(address.Path)})
		}
		return []effect.Effect{{Kind: effect.Connect, How: effect.Browse, Host: location.Host(action.URL)}}
	}
	return nil
}

// liftServerCall gives the MCP tools that do what a guarded command does the same operation.
func (c *Call) liftServerCall(action event.Action) []effect.Effect {
	if action.ServerTool == "vault_delete_secret" {
		return []effect.Effect{{Kind: effect.Operate, Operation: SelfPrefix + "vault"}}
	}
	// A "query" is as often a search, so it takes a database's name to make it SQL.
	name := strings.ToLower(action.Server + " " + action.ServerTool)
	database := (strings.Contains(name, "sql") || strings.Contains(name, "postgres")) && !strings.Contains(name, "search")
	for _, text := range c.Input {
		if key := text.Key(); (key == "sql" || database && (key == "query" || key == "statement")) && shell.DestructiveSQL(text.Value) {
			return []effect.Effect{{Kind: effect.Operate, Operation: "database-drop"}}
		}
	}
	return nil
}

// callsServerTool reports whether the call is to an MCP tool with the given text in its name.
func (c *Call) callsServerTool(text string) bool {
	return slices.ContainsFunc(c.Actions, func(a event.Action) bool { return strings.Contains(strings.ToLower(a.ServerTool), text) })
}

// RealPath follows the links in as much of an absolute path as exists.
func (c *Call) RealPath(file string) string { return c.disk().Resolve(file) }

func (c *Call) layout() location.Layout { return location.Layout{Home: c.Home, Project: c.Project} }

// realLayout is layout with links followed, for comparing with paths whose links have been.
func (c *Call) realLayout() location.Layout {
	return location.Layout{Home: c.disk().Resolve(c.Home), Project: c.disk().Resolve(c.Project)}
}

func (c *Call) disk() *disk { return &c.understood.disk }

func (c *Call) exists(file string) bool { return c.disk().Stat(file) != nil }

func (c *Call) isFile(file string) bool {
	info := c.disk().Stat(file)
	return info != nil && !info.IsDir()
}

// deed is an effect with what the rules need to know of its place.
type deed struct {
	effect.Effect
	call *Call
	// actual is Path with its links followed, area where that is, and layout the one that it is judged in.
	actual string
	area   location.Area
	layout location.Layout
}

// deeds returns the call's distinct effects. No built-in rule minds a file being opened, only where its content goes.
func (c *Call) deeds() []*deed {
	if c.understood.deeds == nil {
		seen := make(map[effect.Effect]bool, len(c.Effects().Effects))
		for _, e := range c.Effects().Effects {
			if e.By = 0; e.Kind != effect.Read && !seen[e] {
				seen[e] = true
				c.understood.deeds = append(c.understood.deeds, c.deedOf(e))
			}
		}
	}
	return c.understood.deeds
}

func (c *Call) deedOf(e effect.Effect) *deed {
	d := &deed{Effect: e, call: c, actual: e.Path}
	if e.Path == "" {
		return d
	}
	if e.Machine != effect.Local {
		d.area = d.layout.Area(e.Path)
		return d
	}
	d.layout = c.layout()
	switch d.area = d.layout.Area(e.Path); d.area {
	case location.Root, location.SystemTree, location.System, location.Drive, location.Stream, location.Home, location.Project:
		return d
	default:
	}
	actual := c.disk().Resolve(e.Path)
	if e.Kind == effect.Delete && e.Matching == "" {
		// Removing a link leaves what it points to.
		link := c.disk().ResolveParent(e.Path)
		d.Tree, actual = d.Tree && link == actual, link
	}
	if layout := c.realLayout(); actual != e.Path || layout != d.layout {
		d.actual, d.layout, d.area = actual, layout, layout.Area(actual)
	}
	return d
}

// in reports whether the deed's path is in one of the areas.
func (d *deed) in(areas ...location.Area) bool { return d.Path != "" && slices.Contains(areas, d.area) }

// changes reports whether the deed certainly writes to its path or removes it.
func (d *deed) changes() bool {
	return (d.Kind == effect.Write || d.Kind == effect.Delete) && !d.OnlyOnFailure
}

// disposable reports whether the deed's path is scratch space, or something that a tool makes again.
func (d *deed) disposable() bool { return d.in(location.Scratch) || d.layout.Generated(d.actual) }
