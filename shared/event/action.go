package event

// Kind is the sort of thing an action does.
type Kind uint8

// The kinds of action.
const (
	// Read shows the file at Path to the model.
	Read Kind = iota + 1
	// Search shows matching lines of the file or tree at Path.
	Search
	// Write creates or changes the file at Path.
	Write
	// Delete removes Path.
	Delete
	// Copy copies or moves Path to Destination.
	Copy
	// Run runs Command in a POSIX shell, in Path if that is set.
	Run
	// RunOther runs Command in a shell whose grammar ov does not parse.
	RunOther
	// Fetch requests URL from this machine.
	Fetch
	// CallServer calls ServerTool on the MCP server named Server.
	CallServer
	// StoreSecret hands its arguments to ov's own vault.
	StoreSecret
)

// NeverRedacted is the ExposedFrom of an agent that lets no hook change what a Read gives.
const NeverRedacted = 1

// Action is one thing that a call does. Each Kind names the fields it uses.
// Paths are absolute and clean, with symbolic links left as they are.
type Action struct {
	Kind              Kind
	Path, Destination string
	Command           string
	URL               string

	Server, ServerTool string

	// FirstLine (from 1) and Lines narrow a Read. Zero means from the start, and the tool's default.
	FirstLine, Lines int
	// ExposedFrom is the size in bytes from which the agent sends a Read's text
	// to the model's provider before a hook can redact it.
	ExposedFrom int
	// Glob narrows the files of a Search, and NamesOnly marks one that shows no lines.
	Glob      string
	NamesOnly bool
	// Changes are the edits that a Write makes, in order. MovedFrom is set if they are made to another file's text.
	Changes   []Change
	MovedFrom string
	// Injected names the vault's secrets that a Run gets as environment variables.
	Injected []string
}
