package installer

import "github.com/ov-guard/ov/shared/event"

// Canaries play an agent's part towards an installed hook. They spell the
// agent's formats apart from the runtime's adapter, because they test that.
type Canaries interface {
	// Envelope returns, for encoding as JSON, what the agent sends for a call, or nil if it has no such call.
	Envelope(Canary) any
	// Read returns what the agent makes of a hook's output. It is an error if the agent would drop the reply.
	Read(canary Canary, output []byte) (Answer, error)
}

// Canary is a tool call that is only described to a hook, and never carried out.
type Canary struct {
	// Phase is BeforeTool, or AfterTool for a call whose Text is its output.
	Phase event.Phase
	// Tool is ShellTool, ReadTool, WriteTool or FetchTool.
	Tool event.Class
	Dir  string
	// Target is the command, the path or the URL, and Text one line that is written or returned.
	Target, Text string
}

// Answer is a hook's reply as its agent takes it.
type Answer struct {
	Denied, Asked bool
	Reason        string
	// Replaced is set if the model gets text from the reply in place of the tool's result.
	Replaced bool
}
