// Package agents is the registry: the one package that imports an agent's own
// packages, and the one switch from an id to an adapter and an installer.
package agents

import (
	claudesettings "github.com/ov-guard/ov/installer/claudecode"
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/adapter/claudecode"
	"github.com/ov-guard/ov/runtime/adapter/codex"
	"github.com/ov-guard/ov/runtime/adapter/copilot"
	"github.com/ov-guard/ov/runtime/adapter/cursor"
	"github.com/ov-guard/ov/runtime/adapter/gemini"
	"github.com/ov-guard/ov/runtime/adapter/opencode"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/event"
)

// Adapter returns the adapter of an agent, or nil for an unknown id.
func Adapter(id event.Agent) adapter.Adapter {
	switch id {
	case agent.ClaudeCode.ID:
		return router{claudecode.Adapter{CheckSettings: claudesettings.CheckSettings}}
	case agent.Codex.ID:
		return codex.Adapter{}
	case agent.Gemini.ID:
		return gemini.Adapter{}
	case agent.Copilot.ID:
		return copilot.Adapter{}
	case agent.OpenCode.ID:
		return opencode.Adapter{}
	case agent.Cursor.ID:
		return cursor.Adapter{}
	default:
		return nil
	}
}

// Describe returns the event that precedes a call of a tool with the given JSON arguments.
// With no id, the tool is taken for that of the first agent that has one so named.
func Describe(id event.Agent, tool string, input []byte, at event.Place) (*event.Event, error) {
	if owner := agent.ByTool(tool); id == "" && owner != nil {
		id = owner.ID
	}
	describer := Adapter(id)
	if describer == nil {
		describer = claudecode.Adapter{} // Its names for MCP tools are a policy's too.
	}
	return describer.Describe(tool, input, at)
}

// Transcripts returns the reader of an agent's transcripts, or nil if ov cannot read them.
func Transcripts(id event.Agent) adapter.Transcripts {
	reader, _ := Adapter(id).(adapter.Transcripts)
	return reader
}
