package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/sensitive"
)

const maxArguments = 5

// call reads the arguments of a setter, a constructor or a login function.
func (f *Finder) call(n name) {
	if n.end < f.callEnd {
		return
	}
	full := f.labelOf(n)
	args, total := f.arguments(n.end + 1)
	if args == [maxArguments]literal{} {
		f.getter(n)
		return
	}
	if position, k := credentialArgument(full, total); k != sensitive.Unrelated && args[position].quoted {
		known := n
		known.kind = k
		if f.assigned(known, args[position], true) {
			return
		}
	}
	function := full[strings.LastIndexByte(full, '.')+1:]
	if fold.HasSuffix(function, "equals", "equal", "eql") {
		function = full
	}
	n.kind = sensitive.GradeName(function)
	reads := fold.HasPrefix(function, "get", "read", "has", "is", "find", "fetch", "load", "prompt", "ask", "delete",
		"remove")
	setter := total == 1 && n.kind >= sensitive.Token && !reads
	setsUp := function == full ||
		fold.HasPrefix(function, "init", "new", "config", "setup", "start", "connect", "login")
	switch {
	case n.vendor && setsUp && n.kind != sensitive.Excluded, fold.HasSuffix(function, "client"):
		n.kind = max(n.kind, sensitive.Hinted)
	case n.kind < sensitive.SomeKey && !fold.HasSuffix(function, "auth", "authenticate"):
		return
	}
	isPassword := n.kind == sensitive.Password
	for i, l := range args {
		isOtherArgument := isPassword && i > 0 && i < total-1
		isLookedUp := reads && i > 0 && isID(f.textOf(l)) && !args[i-1].quoted
		if !l.quoted || isOtherArgument || isLookedUp {
			continue
		}
		if setter || all(f.textOf(l), isTokenByte) {
			f.assigned(n, l, setter && isPassword)
		}
	}
}

// getter reads the value that a call with no arguments is compared with.
func (f *Finder) getter(n name) {
	if n.kind < sensitive.Token || !fold.At(f.Text, n.end, "()") {
		return
	}
	if n.end += len("()"); !f.reversed(n) && !f.assignment(n) {
		f.laterString(n)
	}
}

// arguments returns those of the first arguments at i that are strings, and how many arguments it saw.
func (f *Finder) arguments(i int) (args [maxArguments]literal, total int) {
	s := f.Text
	for total < maxArguments {
		i = skipSpace(s, i)
		inner, _ := unwrap(s, i)
		l, ok := f.quoted(inner)
		end := skip(s, max(i, l.next), 48, continuesArgument)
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
	is := func(names ...string) bool { return fold.HasSuffix(function, names...) }
	switch {
	case total >= 3 && is("getconnection", "mysql_connect", "mysqli_connect", "mysqli", "pdo", "db.connect",
		"mysql.connect", "plainauth", "objects.create_user"):
		return 2, sensitive.Password
	case total >= 3 && is("hash_hmac"):
		return 2, sensitive.Secret
	case total >= 2 && is("jwt.sign", "jwt.verify", "jwt.encode", "jwt.decode", "createhmac", "signwith"):
		return 1, sensitive.Secret
	case is("hmac.new", "hmac256", "secretkeyspec", "fernet", "cookieparser", "cookiestore"):
		return 0, sensitive.Secret
	case total >= 2 && function == "password_hash", is("bcrypt.hash", "bcrypt.hashsync", "bcrypt.hashpw",
		"bcrypt.compare", "bcrypt.comparesync", "bcrypt.checkpw", "bcrypt.generatefrompassword",
		"generate_password_hash"):
		return 0, sensitive.Password
	case total == 2 && is("login", "signin", "auth", "authenticate", "authentication", "credential", "credentials",
		"userpassword", "andpassword", "checkpassword", "setpassword", "changepassword", "authenticationtoken",
		"passwordtoken", "userinfo", ".basic", "yagmail.smtp"):
		return 1, sensitive.Password
	}
	return 0, sensitive.Unrelated
}

// tuple reads a user and password given as a pair, as in auth=("user", "x").
// In square brackets they may be two methods.
func (f *Finder) tuple(n name, i int) bool {
	args, total := f.arguments(i + 1)
	n.kind = sensitive.Password
	return total == 2 && args[1].quoted && f.assigned(n, args[1], f.Text[i] == '(')
}

func continuesArgument(c byte) bool {
	switch c {
	case ',', '(', ')', '\n', '"', '\'', '`':
		return false
	}
	return true
}
