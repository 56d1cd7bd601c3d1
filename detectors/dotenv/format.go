package dotenv

import "strings"

// String returns the entry as a line that Parse reads back, in the quoting on which most tools agree.
func (e Entry) String() string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@%="
	switch {
	case strings.Trim(e.Value, plain) == "":
		return e.Name + "=" + e.Value
	case !e.Expands && !strings.ContainsAny(e.Value, "'\r"):
		return e.Name + "='" + e.Value + "'"
	}
	escapes := []string{`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`}
	if !e.Expands {
		escapes = append(escapes, "$", `\$`)
	}
	return e.Name + `="` + strings.NewReplacer(escapes...).Replace(e.Value) + `"`
}
