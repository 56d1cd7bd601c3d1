package shell

import "mvdan.cc/sh/v3/syntax"

// IsComplete reports whether a script is well formed and leaves nothing open, so that more can stand around it.
func IsComplete(script string) bool {
	_, alone := parse(script, syntax.LangBash, nil)
	_, enclosed := parse("(:; "+script+"\n)", syntax.LangBash, nil)
	return alone == "" && enclosed == ""
}

// Programs returns the first word of each simple command in a script, with "" for one that is computed.
func Programs(script string) (programs []string) {
	statements, _ := parse(script, syntax.LangBash, nil)
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				programs = append(programs, call.Args[0].Lit())
			}
			return true
		})
	}
	return programs
}
