package contextual

import (
	"strings"

	"github.com/ov-guard/ov/detectors/internal/fold"
	"github.com/ov-guard/ov/detectors/sensitive"
)

// userFlag reads user:password after -u, --user or --proxy-user, as curl takes it.
func (f *Finder) userFlag(at, i int) {
	s := f.Text
	if c := peek(s, i); c != ' ' && c != '=' && !isQuote(c) {
		return
	}
	if fold.At(s, at, "-user") && !fold.HasSuffix(s[:at], "-", "--proxy") {
		return
	}
	l, ok := f.literal(skipBlanks(s, fold.Skip(s, i, "=")))
	user, password, isPair := strings.Cut(f.textOf(l), ":")
	if !isPair && fold.Contains(window(s, at-maxGap, at), "smbclient", "rpcclient") {
		user, password, isPair = strings.Cut(f.textOf(l), "%")
	}
	isPair = isPair || peek(s, l.end) == ':' // a key as the user, with no password
	switch {
	case !ok, !isPair, user == password:
	case fold.HasPrefix(password, "//"), fold.HasPrefix(user, "+", "."): // a URL, or a date's format
	case all(user, isDigit) && all(password, isDigit): // a user's and a group's ids
	case fold.HasPrefix(user, "tcp", "udp") && s[i-1] == 'U': // socat's address
	case !f.report(commandPassword, gradeLogin(password), l.end-len(password), l.end):
		f.report(commandPassword, grade(user, sensitive.Hinted, true, false), l.start, l.start+len(user))
	}
}

// passwordFlag returns the short flag that gives a command its password, and
// whether the password must be joined to it.
func passwordFlag(command string) (flag string, joined bool) {
	var buffer fold.Buffer
	switch string(buffer.Of(command)) {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mariadb", "mariadb-dump", "7z", "7za":
		return "-p", true
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "sshpass", "login", "cqlsh",
		"psexec", "psexec.exe", "psexec64", "psexec64.exe":
		return "-p", false
	case "redis-cli":
		return "-a", false
	case "sqlcmd", "mosquitto_pub", "mosquitto_sub", "ipmitool", "zip": //nolint:misspell // The broker is spelt so.
		return "-P", false
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami":
		return "-w", false
	case "openssl":
		return "-k ", false
	}
	return "", false
}

// piped reads what echo pipes into the command that has a word at i: a password, or chpasswd's user:password.
func (f *Finder) piped(i int) {
	before := window(f.Text, i-maxGap, i)
	echo := strings.LastIndex(before, "echo ")
	if echo < 0 || !strings.Contains(before[echo:], "|") || strings.Contains(before[echo:], "\n") {
		return
	}
	l, ok := f.literal(fold.Skip(f.Text, i-len(before)+echo+len("echo "), "-n "))
	password := f.textOf(l)
	if fold.At(f.Text, i, "chpasswd") {
		_, password, _ = strings.Cut(password, ":")
	}
	if ok {
		f.report(commandPassword, grade(password, sensitive.Password, true, true), l.end-len(password), l.end)
	}
}

// positional reads a password that is the last of the few words after i which are no options,
// as in htpasswd -b FILE USER PASSWORD.
func (f *Finder) positional(i int) {
	s := f.Text
	var last literal
	words := 0
	for ; words <= 4 && isBlank(peek(s, i)); words++ {
		l, ok := f.literal(skipBlanks(s, i))
		if !ok || !l.quoted && fold.HasPrefix(f.textOf(l), ">", "&", "|", "#", "/add") {
			break
		}
		last, i = l, l.next
	}
	if words >= 2 {
		f.report(commandPassword, grade(f.textOf(last), sensitive.Password, true, false), last.start, last.end)
	}
}

// command reads the words after a command's name, up to its password flag.
func (f *Finder) command(at int) {
	const maxCommand = 400
	s := f.Text
	at = skipBlanks(s, at)
	i := skip(s, at, 16, isNameByte)
	if peek(s, i) != ' ' || at < f.commandEnd {
		return
	}
	flag, joined := passwordFlag(s[at:i])
	if flag == "" {
		return
	}
	for limit := min(len(s), i+maxCommand); i < limit; i++ {
		f.commandEnd = i
		if s[i] == '\\' {
			i = fold.Skip(s, i+1, "\r\n", "\n") - 1
			continue
		}
		if isLineEnd(s[i]) || s[i] == '|' || s[i] == ';' {
			return
		}
		if !isBlank(s[i]) || !strings.HasPrefix(s[i+1:], flag) {
			continue
		}
		start := i + 1 + len(flag)
		if !joined {
			start = skipBlanks(s, start)
		}
		if l, ok := f.literal(start); ok && (l.quoted || s[l.start] != '-') {
			f.report(commandPassword, gradeLogin(f.textOf(l)), l.start, l.end)
		}
		return
	}
}

// secureString reads the text given to PowerShell's ConvertTo-SecureString.
func (f *Finder) secureString(i int) {
	if l, ok := f.quoted(fold.Skip(f.Text, i, "-string ", "-asplaintext ")); ok {
		f.report(commandPassword, grade(f.textOf(l), sensitive.Password, true, true), l.start, l.end)
	}
}
