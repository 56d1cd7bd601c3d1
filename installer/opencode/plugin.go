package opencode

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"strings"

	"github.com/ov-guard/ov/installer/internal/jsonedit"
	"github.com/ov-guard/ov/shared/agent"
	"github.com/ov-guard/ov/shared/hookcmd"
)

//go:embed ov.js
var template string

const (
	// mark stands in every version of the plugin.
	mark = `"hook", "opencode"`

	programLine = "const OV = "
	flagsLine   = "const FLAGS = "
)

// plugin returns the text of a plugin that runs the program with the flags.
func plugin(program string, flags []string) []byte {
	return []byte(strings.NewReplacer(
		`"@OV@"`, string(jsonedit.From(program).Compact()),
		`["@FLAGS@"]`, string(jsonedit.From(flags).Compact()),
	).Replace(template))
}

// readPlugin is the inverse of plugin. It fails for any text that this ov would not have written.
func readPlugin(text []byte) (program string, options hookcmd.Options, ok bool) {
	// Git may have given a project's copy other line ends.
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
	var flags []string
	for line := range bytes.Lines(text) {
		if value, found := bytes.CutPrefix(line, []byte(programLine)); found {
			_ = json.Unmarshal(value, &program) // A value that is misread fails the comparison.
		} else if value, found := bytes.CutPrefix(line, []byte(flagsLine)); found {
			_ = json.Unmarshal(value, &flags)
		}
	}
	command, err := hookcmd.Parse(append([]string{"hook", string(agent.OpenCode.ID), "pre-tool-use"}, flags...))
	if err != nil {
		return "", hookcmd.Defaults(), false
	}
	return program, command.Options, bytes.Equal(text, plugin(program, flags))
}
