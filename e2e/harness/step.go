package harness

import "maps"

// Input is a tool's arguments, or any other JSON object.
type Input = map[string]any

// Step is one tool call that the scripted model makes.
type Step struct {
	tool  string
	input Input
	// script is what the subagent that this step starts will do.
	script []Step
	// source, when set, stands for the call in a client that takes scripts.
	source string
	// compute, when set, chooses the step once the earlier ones have their results.
	compute func(earlier []Result) Step
}

// Result is a tool's result as the model saw it.
type Result struct {
	Text    string
	IsError bool
	// Subagent holds the results of a Subagent step's own script.
	Subagent []Result
}

// Call is a call of any tool.
func Call(tool string, input Input) Step { return Step{tool: tool, input: input} }

// Bash runs a command.
func Bash(command string) Step { return Call("Bash", Input{"command": command}) }

// Read reads a file.
func Read(path string) Step { return Call("Read", Input{"file_path": path}) }

// Write writes a file.
func Write(path, content string) Step {
	return Call("Write", Input{"file_path": path, "content": content})
}

// Edit replaces text in a file.
func Edit(path, old, replacement string) Step {
	return Call("Edit", Input{"file_path": path, "old_string": old, "new_string": replacement})
}

// Subagent starts a subagent in the foreground, which plays the steps and then
// reports the text of its last result.
func Subagent(steps ...Step) Step {
	step := Call("Agent", Input{
		"description": "Scripted task", "subagent_type": "general-purpose", "run_in_background": false,
	})
	step.script = append([]Step{}, steps...)
	return step
}

// Then is a step that is chosen from the results of the steps before it. The function runs
// on the mock's goroutine while the client waits, so it may also look at files or change them.
func Then(compute func(earlier []Result) Step) Step { return Step{compute: compute} }

// Until is a line of shell that waits for a condition. It gives up after half a minute, so it cannot outlive a test.
func Until(condition string) string {
	return "for _ in $(seq 300); do " + condition + " && break; sleep 0.1; done"
}

// With sets one more of the call's arguments.
func (s Step) With(name string, value any) Step {
	s.input = maps.Clone(s.input)
	s.input[name] = value
	return s
}
