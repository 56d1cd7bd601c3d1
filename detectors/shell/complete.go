package shell

import "mvdan.cc/sh/v3/syntax"

// IsComplete reports whether a script is well formed and leaves nothing open, so that more can stand around it.
func IsComplete(script string) bool {
	_, alone := parse(script, syntax.LangBash, nil)
	_, enclosed := parse("(:; "+script+"\n)", syntax.LangBash, nil)
	return alone == "" && enclosed == ""
}
