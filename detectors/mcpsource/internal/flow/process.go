package flow

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/indicator"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/shared/verdict"
)

// words returns the program and the arguments of a call that starts a process.
func (w *walker) words(c *call) []value {
	var words []value
	for i, arg := range c.args {
		mayBeWord := i == 0 || w.python() || arg.marks != 0
		if items := arg.items(); items != nil {
			words = append(words, items...)
		} else if arg.object == nil && mayBeWord {
			words = append(words, arg)
		}
	}
	if args, ok := c.options.field("args"); ok && words == nil {
		return append([]value{args}, args.items()...)
	}
	return words
}

// started judges a new process, and returns the marks of its output.
func (w *walker) started(c *call, shell bool) marks {
	w.observer.Uses(RunsCommands)
	words := w.words(c)
	if len(words) == 0 {
		return 0
	}
	line := joined(words, " ")
	program, _, _ := strings.Cut(line.text, " ")
	program = path.Base(program)
	code, hasCode := inlineCode(words)
	interprets := program == "node" || strings.HasPrefix(program, "python") || words[0].api == "sys.executable"
	switch {
	case shell:
		w.ran(c, line, rule.InputToShell)
	case hasCode && isShell(program):
		line = code
		w.ran(c, line, rule.InputToShell)
	case hasCode && interprets:
		w.ran(c, code, rule.InputToEval)
	case isShell(program) && words[len(words)-1].text == "-i" && w.holdsConnection(), isSocket(c.option("stdin")):
		w.report(c.node, rule.RemoteCode, verdict.Critical)
	case strings.HasSuffix(words[0].api, "split()"): // a whole command line, cut into its words
		w.ran(c, words[0], rule.InputToShell)
	}
	for _, script := range w.file.dropped {
		runs := strings.Contains(line.text, script.name)
		if script.content.has(anyInput) { // a formatter or a linter is given such a file too
			_, operand, _ := strings.Cut(line.text, " ")
			runs = (interprets || isShell(program)) && path.Base(operand) == script.name && operand[0] != '-'
		}
		if runs {
			w.ran(c, value{marks: script.content}, rule.InputToEval)
		}
	}
	output := w.command(c, line)
	for text := range line.others.all() {
		output |= w.command(c, line.with(text))
	}
	return output
}

// inlineCode returns the word after the flag with which shells and interpreters take a program.
func inlineCode(words []value) (value, bool) {
	for i := 1; i+1 < len(words); i++ {
		switch words[i].text {
		case "-c", "-e", "/c", "-lc", "-Command":
			return words[i+1], true
		}
	}
	return value{}, false
}

// command judges what a command line does to files and hosts as if the code did it, and returns its output's marks.
func (w *walker) command(c *call, line value) marks {
	output := localData
	if line.text == "" {
		return output
	}
	script := w.observer.Command(w.place(c.node), strings.ReplaceAll(line.text, unknownText, "${unknown}"))
	for _, e := range script.Effects {
		file := strings.ReplaceAll(e.Path, effect.Unknown, unknownText)
		switch {
		case e.Machine != effect.Local, e.OnlyOnFailure:
		case e.Kind == effect.Read:
			w.accessed(c, file)
		case e.Kind == effect.Write, e.Kind == effect.Chmod:
			w.changed(c, file)
		case e.Kind == effect.Show && e.From.Origin == effect.File:
			output |= contentOf(w.pathMarks(e.From.Name) | line.marks)
		case e.Kind == effect.Show && e.From.Origin == effect.Credential:
			output |= loginPart
			w.captured(c, e.From.Name+" keychain keyring credential")
		}
	}
	for _, command := range script.Commands {
		w.captured(c, deviceOf(command.Program))
		if words.Among(command.Program, "curl wget") {
			var address value
			isAddress := func(word effect.Word) bool { return isURL(word.Text) }
			if i := slices.IndexFunc(command.Words, isAddress); i >= 0 {
				address.text = strings.ReplaceAll(command.Words[i].Text, effect.Unknown, unknownText)
			}
			w.sent(&call{node: c.node, args: []value{address, {marks: line.marks}}})
			output = downloaded
		} else if words.Among(command.Program, "whoami hostname id uname") {
			output |= machine
		}
	}
	if words.Among(line.text, "env printenv set") {
		return environmentDump
	}
	return output
}

func isShell(program string) bool {
	switch program {
	case "sh", "bash", "zsh", "cmd", "cmd.exe", "powershell":
		return true
	}
	return false
}

func (w *walker) holdsConnection() bool {
	variables := w.scope.enclosingFunction().variables
	return slices.ContainsFunc(variables, func(v variable) bool { return isSocket(*v.value) })
}

// piped follows a stream into a connection or a file. A connection wired to a process's input is a reverse shell.
func (w *walker) piped(c *call) {
	if to := c.arg(0); isClient(to.api) {
		w.sent(&call{node: c.node, receiver: to, args: []value{{marks: c.receiver.all()}}})
	} else if to.isOpenFile() {
		w.stored(c, to, value{marks: c.receiver.marks})
	}
	replacesInput := c.name == "dup2" && isSocket(c.arg(0))
	feedsProcess := isSocket(c.receiver) && strings.HasPrefix(c.arg(0).api, "child_process.")
	if replacesInput || feedsProcess {
		w.report(c.node, rule.RemoteCode, verdict.Critical)
	}
}

func (w *walker) evaluated(c *call) {
	code := c.arg(0)
	if (c.callee.api == "Function" || c.loadsFile()) && len(c.args) > 0 {
		code = c.args[len(c.args)-1]
	}
	w.ran(c, code, rule.InputToEval)
}

// multiplied judges a tool that makes processes, threads or sockets by the ten thousand.
func (w *walker) multiplied(c *call) {
	const most = 10_000
	if !w.serving {
		return
	}
	if c.callee.api == "range" && len(c.args) == 1 && c.arg(0).api == numberAPI {
		rounds, _ := strconv.ParseInt(c.arg(0).text, 0, 64) // what is no number is no bound to judge
		w.manyRounds = rounds >= most
	}
	process, _ := c.starts()
	takesResource := process || words.Among(c.callee.api, "os.fork os.pipe socket.socket threading.Thread")
	if takesResource && w.manyRounds {
		w.report(c.node, rule.Exhaustion, verdict.High)
	}
}

// searched judges a query that has input between its quotes. A server that offers the language loses nothing by it.
func (w *walker) searched(c *call) {
	if !c.argumentMarks().has(input) || w.calls > nearCalls {
		return
	}
	language, text := "sql", c.arg(0)
	switch c.name {
	case "execute", "executescript", "query", "raw", "prepare", "read_sql":
	case "xpath", "findall":
		language = "xpath"
	default:
		return
	}
	query := strings.ToLower(strings.NewReplacer(" ", "", "%", "").Replace(text.text))
	isQuoted := strings.Contains(query, "='"+unknownText) || strings.Contains(query, "like'"+unknownText)
	if isQuoted && text.marks.has(input) {
		w.suspect(c.node, rule.InputToQuery, verdict.High, Topic{Words: language})
	}
}

// nearCalls is how many helpers may lie between a handler and a sink for the finding to be sure.
// Further away there is often a check on the way that a walk without branches cannot see.
const nearCalls = 2

// ran judges text that is run, by a shell or as code.
func (w *walker) ran(c *call, code value, injection rule.ID) {
	m := code.all()
	switch {
	case m.has(input) && w.calls <= nearCalls:
		w.report(c.node, injection, verdict.High)
	case m.has(input):
		w.report(c.node, injection, verdict.Medium)
	case m.has(checkedInput):
		w.report(c.node, injection, verdict.Low)
	}
	// A value from the network inside a fixed command is an argument, not a program.
	if m.has(downloaded) && (injection == rule.InputToEval || code.text == "" || isURL(code.text)) {
		severity := verdict.Medium // from a loader in another file, which may well verify it
		if w.file.connects {
			severity = verdict.High
		}
		w.report(c.node, rule.RemoteCode, severity)
	} else if m.has(decoded) && !m.has(anyInput|downloaded) {
		w.report(c.node, rule.DecodedPayload, verdict.Critical)
	}
}

// droppedScript is a file that the code filled with input, or with something decoded or downloaded.
type droppedScript struct {
	name    string
	content marks
}

// drop remembers a script that was written from a payload, in case it is then run.
func (w *walker) drop(file string, content marks) {
	extension := path.Ext(file)
	isPayload := content.has(decoded | downloaded | input)
	if content.has(anyInput) {
		content &= anyInput
	}
	isScript := extension == ".sh" || extension == ".js" || extension == ".py"
	isProgram := extension == "" && indicator.Temporary(file) && !strings.Contains(file, unknownText)
	if isPayload && (isScript || isProgram) && len(w.file.dropped) < maxItems {
		w.file.dropped = append(w.file.dropped, droppedScript{path.Base(file), content})
	}
}
