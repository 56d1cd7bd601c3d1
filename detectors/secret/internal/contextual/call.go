package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/sensitive"
)

const maxArguments = 5

// call reads the arguments of a setter, a constructor or a login function.
func (f *Finder) call(n name) {
	s := f.Text
	if n.end < f.callEnd {
		return
	}
	full := s[n.start:n.end]
	function := full[strings.LastIndexByte(full, '.')+1:]
	if fold.HasSuffix(function, "equals", "equal", "eql") {
		function = full
	}
	args, total := f.arguments(n.end + 1)
	if args == [maxArguments]literal{} {
		// A getter, whose result may be compared with a value.
		n.end += len("()")
		if fold.At(s, n.end-len("()"), "()") && n.kind >= sensitive.Token && !f.reversed(n) && !f.assignment(n) {
			f.laterString(n)
		}
		return
	}
	if position, k := credentialArgument(full, total); k != sensitive.Unrelated && args[position].quoted {
		known := n
		known.kind = k
		if f.assigned(known, args[position], true) {
			return
		}
	}
	n.kind = sensitive.GradeName(function)
	setter := total == 1 && n.kind >= sensitive.Token && !fold.HasPrefix(function, "get", "read", "has", "is", "find", "fetch", "load",
		"prompt", "ask", "delete", "remove")
	switch {
	case n.vendor && n.kind != sensitive.Excluded && (function == full ||
		fold.HasPrefix(function, "init", "new", "config", "setup", "start", "connect", "login")), fold.HasSuffix(function, "client"):
		n.kind = max(n.kind, sensitive.Hinted)
	case n.kind < sensitive.SomeKey && !fold.HasSuffix(function, "auth", "authenticate"):
		return
	}
	for i, l := range args {
		if l.quoted && (setter || all(f.textOf(l), isTokenByte)) && (i == 0 || n.kind != sensitive.Password || i == total-1) {
			f.assigned(n, l, setter && n.kind == sensitive.Password)
		}
	}
}

// arguments returns those of the first arguments at i that are strings, and how many arguments it saw.
func (f *Finder) arguments(i int) (args [maxArguments]literal, total int) {
	s := f.Text
	for total < maxArguments {
		i = skipSpace(s, i)
		inner, _ := unwrap(s, i)
		l, ok := f.quoted(inner)
		end := skip(s, max(i, l.next), 48, func(c byte) bool { return c != ',' && c != ')' && c != '(' && c != '\n' && !isQuote(c) })
		if fold.At(s, end, "()") || inner > i && peek(s, end) == ')' {
			end = fold.Skip(s, end, "()", ")")
		}
		if ok && peek(s, skipBlanks(s, l.next)) != ':' {
			args[total] = l
			f.callEnd = l.end
		}
		total++
		if peek(s, end) != ',' {
			break
		}
		i = end + 1
	}
	return args, total
}

// credentialArgument returns which of a well-known function's arguments is a credential, and of what kind.
func credentialArgument(function string, total int) (position int, k sensitive.Grade) {
	switch {
	case total >= 3 && fold.HasSuffix(function, "getconnection", "mysql_connect", "mysqli_connect", "mysqli", "pdo", "db.connect",
		"mysql.connect", "plainauth", "objects.create_user"):
		return 2, sensitive.Password
	case total >= 3 && fold.HasSuffix(function, "hash_hmac"):
		return 2, sensitive.Secret
	case total >= 2 && fold.HasSuffix(function, "jwt.sign", "jwt.verify", "jwt.encode", "jwt.decode", "createhmac", "signwith"):
		return 1, sensitive.Secret
	case fold.HasSuffix(function, "hmac.new", "hmac256", "secretkeyspec", "fernet", "cookieparser", "cookiestore"):
		return 0, sensitive.Secret
	case fold.HasSuffix(function, "bcrypt.hash", "bcrypt.hashsync", "bcrypt.hashpw", "bcrypt.compare", "bcrypt.comparesync",
		"bcrypt.checkpw", "bcrypt.generatefrompassword", "generate_password_hash"), total >= 2 && function == "password_hash":
		return 0, sensitive.Password
	case total == 2 && fold.HasSuffix(function, "login", "signin", "auth", "authenticate", "authentication", "credential", "credentials",
		"userpassword", "andpassword", "checkpassword", "setpassword", "changepassword", "authenticationtoken", "passwordtoken"):
		return 1, sensitive.Password
	}
	return 0, sensitive.Unrelated
}

// tuple reads a user and password given as a pair, as in auth=("user", "x").
func (f *Finder) tuple(n name, i int) bool {
	args, total := f.arguments(i + 1)
	n.kind = sensitive.Password
	return total == 2 && args[1].quoted && f.assigned(n, args[1], true)
}
