package shell

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
)

// foreignShell follows the command that fish, PowerShell or cmd is given, as far as it reads like a POSIX one.
func (s *session) foreignShell(c invocation) string {
	at := slices.IndexFunc(c.args, func(arg string) bool {
		return words.Among(strings.ToLower(arg), "-c -lc -ic -command --command /c //c")
	})
	if at < 0 {
		s.execute(s.stdin)
		return unknown
	}
	script := first(c.args[at+1:])
	if words.Among(c.program, "cmd powershell pwsh") {
		script = strings.ReplaceAll(strings.Join(c.args[at+1:], " "), `\`, "/")
	}
	return s.inside(c).tryScript(script)
}

// fromWindows returns a command of PowerShell or cmd as its POSIX twin. Any other stays as it is.
func (c invocation) fromWindows() invocation {
	var operands []string
	recursive := false
	for _, arg := range c.args {
		option := strings.ToLower(arg)
		switch {
		case option == "-whatif":
			return invocation{program: "true"}
		case words.Like(option, "/s -r -rec*"):
			recursive = true
		case !strings.HasPrefix(option, "-") && !words.Among(option, "/q /f silentlycontinue"):
			operands = append(operands, arg)
		}
	}
	switch program := strings.ToLower(c.program); {
	case program == "stop-process":
		return invocation{program: "pkill", args: operands}
	case recursive && words.Among(program, "remove-item rd rmdir"):
		return invocation{program: "rm", args: append([]string{"-r"}, operands...)}
	case words.Among(program, "remove-item del"):
		return invocation{program: "rm", args: operands}
	}
	return c
}
