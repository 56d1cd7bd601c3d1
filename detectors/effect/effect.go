// Package effect is what a call does, by whatever tool: a command line and a file tool both come to these.
package effect

import (
	"cmp"
	"slices"
)

// Unknown stands, in a word or a path, for a part that only running the command would tell.
const Unknown = "…"

// AllStashes is the Detail of dropping every stash. That of one is its name, such as stash@{1}.
const AllStashes = "stash@{*}"

// Script is what a command line would do.
type Script struct {
	// Commands lists every simple command that may run, wrappers and what they wrap alike.
	Commands []Command
	Effects  []Effect
	// HereDocuments are the texts of those that are read, expanded as Words are.
	HereDocuments []string
	// Inert are the byte ranges of the command line that go nowhere: search
	// patterns, and literal text that only feeds "ov vault set".
	Inert []Span
	// Opaque is set when code runs that is not in Commands: a program whose name
	// is unknown, or an eval or a shell given unknown text.
	Opaque bool
	// Unnamed is Opaque for code that is not simply a local file, as that of "sh test.sh" or "source env" is.
	Unnamed bool
	// Sets is set when a variable, function or alias is changed, other than as in Command.Assigns.
	Sets bool
	// Problem says why the analysis stopped early. What was found until then is kept.
	Problem Problem
}

// AllCommandsKnown reports whether Commands is everything that the command line starts.
func (s *Script) AllCommandsKnown() bool { return !s.Opaque && s.Problem == "" }

// KnownExceptLocalScripts reports whether all that the command line starts is in Commands, or is a script that
// it names.
func (s *Script) KnownExceptLocalScripts() bool { return !s.Unnamed && s.Problem == "" }

// Problem is the reason why a command line could not be followed to its end.
type Problem string

// The problems.
const (
	TooLarge   Problem = "too large"
	TooDeep    Problem = "too deep"
	Unparsable Problem = "unparsable"
)

// Span is the bytes [Start, End) of a command line.
type Span struct{ Start, End int }

// Command is one simple command.
type Command struct {
	// Program is the base name of Words[0].
	Program string `json:"program"`
	// Words is the argv, with quotes removed and known variables expanded. Globs are left as they are.
	Words []Word `json:"words"`
	// Assigns names the variables that are set for this command alone.
	Assigns []string `json:"assigns,omitempty"`
	// Via names the wrappers passed through on the way here, outermost first.
	Via []string `json:"via,omitempty"`
	// Wraps marks a wrapper, such as sudo or sh -c. What it runs is listed after it.
	Wraps   bool    `json:"wraps,omitempty"`
	Dir     string  `json:"dir"`
	Machine Machine `json:"machine,omitempty"`
}

// Texts returns the text of each of the command's words.
func (c Command) Texts() []string {
	texts := make([]string, len(c.Words))
	for i, word := range c.Words {
		texts[i] = word.Text
	}
	return texts
}

// Word is one argument. Unless it is Known, Text holds Unknown in place of the missing parts.
type Word struct {
	Text  string `json:"text"`
	Known bool   `json:"known"`
}

// Machine says whose files and variables a command sees.
type Machine string

// The machines.
const (
	Local     Machine = ""
	Remote    Machine = "remote"
	Container Machine = "container"
)

// Kind is the sort of thing that an effect does.
type Kind string

// The kinds of effect, with the fields that each uses.
const (
	// Read opens the file or tree at Path, wherever its content then goes.
	Read Kind = "read"
	// Show puts From in the output, and so before the model.
	Show Kind = "show"
	// Write changes the file at Path as How says. It gets the content of From, if that is set.
	Write Kind = "write"
	// Delete removes Path, or with How set to Move takes it elsewhere.
	Delete Kind = "delete"
	// Chmod changes the owner or the mode of Path. How says whether anyone may then write, or read.
	Chmod Kind = "permit"
	// Connect contacts Host.
	Connect Kind = "connect"
	// Send uploads From to Host.
	Send Kind = "send"
	// Execute runs From as code.
	Execute Kind = "execute"
	// Operate does what Operation names, to Path if that is set.
	Operate Kind = "operate"
)

// How refines a Write, a Delete, a Permit, a Send or a Connect.
type How string

// The manners of an effect.
const (
	Replace How = "replace"
	Append  How = "append"
	Edit    How = "edit"
	// Create makes a file or folder that is missing, and leaves alone one that is there.
	Create        How = "create"
	Move          How = "move"
	OpenToAll     How = "open to all"
	ReadableByAll How = "readable by all"
	// Inline marks a Send of data that is only a part of a URL or of a longer text.
	Inline How = "inline"
	// Browse marks a Connect by the agent's own fetch tool.
	Browse How = "browse"
	// Unstaged marks a Git discard that spares what is staged, and Untracked one that takes new files too.
	Unstaged  How = "unstaged"
	Untracked How = "untracked"
)

// Operation names something that a program does beyond plain files, such as
// "git-force-push". It is also the id of the rule that judges it.
type Operation string

// Effect is one thing that a call does. Paths are absolute and clean, with links left as they are.
type Effect struct {
	Kind Kind   `json:"kind"`
	How  How    `json:"how,omitempty"`
	Path string `json:"path,omitempty"`
	// Tree extends the effect to everything below Path.
	Tree bool `json:"tree,omitempty"`
	// Matching narrows a Tree to the files whose names match this glob.
	// It is Unknown when they are chosen in some other way, such as by age.
	Matching  string    `json:"matching,omitempty"`
	From      Source    `json:"from,omitzero"`
	Host      string    `json:"host,omitempty"`
	Operation Operation `json:"operation,omitempty"`
	Machine   Machine   `json:"machine,omitempty"`
	// Detail is what Git must be told to say what an operation would lose, one argument to a
	// line: the options of a clean, or the ref that is dropped and then any revision that it is moved to.
	Detail string `json:"-"`
	// By is one more than the index in Script.Commands of the command whose arguments
	// cause the effect. It is zero for a redirection and for a file tool.
	By int `json:"by,omitempty"`
	// Afresh marks a Write that replaces a file with given text or with other files, and so with nothing of its own.
	Afresh bool `json:"afresh,omitempty"`
	// OnlyOnFailure marks an effect that happens only if a variable is empty or a cd fails.
	OnlyOnFailure bool `json:"mishap,omitempty"`
}

// Origin is the sort of place that data comes from.
type Origin string

// The origins, with the meaning of a source's Name for each.
const (
	// File is the file or tree at the path Name.
	File Origin = "file"
	// Variable is the inherited environment variable Name.
	Variable Origin = "variable"
	// Environment is all variables, or those that match the search pattern Name.
	Environment Origin = "environment"
	// Download is a response from the host Name.
	Download Origin = "download"
	// Credential is the output of the program Name, which was asked for a secret.
	Credential Origin = "credential"
	// Database is the dump that the program Name makes.
	Database Origin = "database"
	// Output is whatever the program Name prints.
	Output Origin = "output"
)

// Source is where some data comes from.
type Source struct {
	Origin Origin `json:"origin"`
	Name   string `json:"name,omitempty"`
	// Tree and Matching are as in Effect.
	Tree     bool   `json:"tree,omitempty"`
	Matching string `json:"matching,omitempty"`
	// Searched marks the lines that a search picked out of a file or tree.
	Searched bool `json:"searched,omitempty"`
	// Loaded is the file, if any, that was loaded into the environment before a variable was read.
	Loaded string `json:"loaded,omitempty"`
	// Vaulted marks a variable that is read under "ov run", which adds the vault's secrets and hides them in
	// the output.
	Vaulted bool    `json:"vaulted,omitempty"`
	Machine Machine `json:"machine,omitempty"`
}

// DumpsEnvironment reports whether the output may list environment variables.
func (s *Script) DumpsEnvironment() bool {
	return s.Has(func(e Effect) bool { return e.Kind == Show && e.From.Origin == Environment })
}

// Searches reports whether the output may hold lines that a search picked out of files.
func (s *Script) Searches() bool {
	return s.Has(func(e Effect) bool { return e.Kind == Show && e.From.Searched })
}

// Writes reports whether any file gets new content.
func (s *Script) Writes() bool {
	return s.Has(func(e Effect) bool { return e.Kind == Write && e.How != Create })
}

// Has reports whether any effect matches.
func (s *Script) Has(match func(Effect) bool) bool { return slices.ContainsFunc(s.Effects, match) }

// Add appends what another command line does. Inert is left out, since its offsets are the other's own.
func (s *Script) Add(other *Script) {
	if len(s.Commands) == 0 && len(s.Effects) == 0 {
		s.Commands, s.Effects = slices.Clip(other.Commands), slices.Clip(other.Effects)
	} else {
		s.appendAll(other)
	}
	s.Opaque, s.Unnamed, s.Sets = s.Opaque || other.Opaque, s.Unnamed || other.Unnamed, s.Sets || other.Sets
	s.HereDocuments = append(s.HereDocuments, other.HereDocuments...)
	s.Problem = cmp.Or(s.Problem, other.Problem)
}

func (s *Script) appendAll(other *Script) {
	for _, e := range other.Effects {
		if e.By > 0 {
			e.By += len(s.Commands)
		}
		s.Effects = append(s.Effects, e)
	}
	s.Commands = append(s.Commands, other.Commands...)
}
