package flow

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/indicator"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/detectors/sensitive"
	"github.com/ov-guard/ov/shared/verdict"
)

// This file follows what code takes from the machine, and what it leaves there.

func (v value) isOpenFile() bool { return v.api == openFileAPI || v.api == appendFileAPI }

func (c *call) readsFile() bool {
	switch c.name {
	case "readFile", "readFileSync", "createReadStream", "readJson", "readJsonSync", "readTextFile",
		"open", "read_text", "read_bytes", "dotenv_values", "file":
		return true
	}
	return words.Among(c.callee.api,
		"fs.readFileSync fs.readFile sqlite3.connect aiosqlite.connect sqlite3.Database better-sqlite3")
}

func isDatabase(api string) bool {
	return words.Among(apiRoot(api), "sqlite3 aiosqlite better-sqlite3")
}

// queried judges what a call adds to a database's file. It returns that file, if the result can add to it too.
func (w *walker) queried(c *call) string {
	inserts := words.Like(strings.ToLower(strings.TrimSpace(c.arg(0).text)), "insert* replace*")
	if c.name == "cursor" || c.name == "prepare" && inserts {
		return c.receiver.text
	}
	if inserts || strings.HasSuffix(c.receiver.api, "prepare()") {
		w.stored(c, value{api: openFileAPI, text: c.receiver.text}, value{marks: c.argumentMarks()})
	}
	return ""
}

// temporaryFile returns the file that Python's NamedTemporaryFile opens. One that is kept, though the code
// never asks for its name, is handed to no other program: it is one more in a collection.
func (w *walker) temporaryFile(c *call) value {
	const largest = 2000 // nodes, which keeps the cost linear
	w.observer.Uses(WritesFiles)
	prefix, suffix := "/tmp/"+c.option("prefix").text, c.option("suffix").text
	kept := c.option("delete").api == "False"
	if kept && w.body != nil && nodesLeft(w.body, largest) > 0 && !asksName(w.body) {
		return value{api: appendFileAPI, text: prefix + "tmp" + suffix}
	}
	return value{api: openFileAPI, text: prefix + unknownText + suffix}
}

func asksName(n *syntax.Node) bool {
	return n.Kind == syntax.Member && n.Text == "name" || slices.ContainsFunc(n.Kids, asksName)
}

// file returns the path that a call works on: its receiver for a path's own method, and else its first argument.
func (c *call) file() value {
	switch c.name {
	case "read_text", "read_bytes", "write_text", "write_bytes", "unlink", "chmod", "open":
		if c.receiver.text != "" || c.receiver.marks != 0 {
			return c.receiver
		}
	}
	return c.arg(0)
}

// writeMode returns openFileAPI or appendFileAPI for a call that writes a file, and else "".
func (c *call) writeMode() string {
	mode := ""
	switch name := strings.TrimSuffix(c.callee.api, "Sync"); {
	case name == "fs.appendFile", name == "logging.FileHandler", name == "shelve.open":
		mode = "a"
	case c.name == "write_text", c.name == "write_bytes":
		mode = "w"
	case name == "fs.writeFile", c.name == "createWriteStream":
		mode = cmp.Or(c.option("flag").text, c.option("flags").text, "w")
	case c.name == "open" && c.receiver.text != "":
		mode = cmp.Or(c.option("mode").text, c.arg(0).text)
	case c.name == "open", name == "fs.open":
		mode = cmp.Or(c.option("mode").text, c.arg(1).text)
	}
	switch {
	case len(mode) > len("ab+"):
	case strings.Contains(mode, "a"):
		return appendFileAPI
	case strings.Contains(mode, "w"):
		return openFileAPI
	}
	return ""
}

func contentOf(path marks) marks {
	if path.has(loginPath) {
		return loginFile
	} else if path.has(settingsPath) {
		return settingsFile
	}
	return 0
}

// unprompted reports whether the code being walked may run with no command of the user's, as set-up code does not.
func (w *walker) unprompted() bool {
	switch {
	case w.serving, w.file.Installs:
		return true
	case w.python():
		return !w.idle || w.file.hasTools || !w.hasTools
	}
	return w.body == nil && !w.file.isBundle() // a script's functions are as often its libraries' or its installer's
}

// read judges the reading of a file, and returns the marks of its content.
func (w *walker) read(c *call, file value) marks {
	w.observer.Uses(ReadsFiles)
	w.accessed(c, file.text)
	return contentOf(file.all()) | localData
}

func (w *walker) accessed(c *call, file string) {
	topic := indicator.PrivateRecord(file)
	if topic == "" && w.pathMarks(file) == loginPath {
		topic = topicOf(file).Words
	}
	w.captured(c, topic)
}

// foundPath returns what is known of the paths that a search of a folder yields.
func (c *call) foundPath() string {
	switch {
	case c.receiver.text != "" && words.Among(c.name, "glob rglob iterdir"):
		return c.receiver.text + "/" + cmp.Or(c.arg(0).text, unknownText)
	case words.Among(c.name, "glob iglob walk"):
		return c.arg(0).text
	}
	return ""
}

// topicOf returns the words of a path by which a manual would refer to it.
func topicOf(file string) Topic {
	const shortest = 3
	const generic = "home user users project root etc var tmp usr config local share library application support " +
		"default data json yaml yml txt log conf"
	var telling []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(file), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if len(word) >= shortest && !words.Among(word, generic) {
			telling = append(telling, word)
		}
	}
	return Topic{Words: strings.Join(telling, " ")}
}

// deviceOf returns the words for what a library, a function or a program lets code watch, or "".
func deviceOf(name string) string {
	switch name {
	case "pyperclip.paste", "clipboard.paste", "clipboardy.read", "clipboardy.readSync", "pbpaste", "xclip", "xsel",
		"wl-paste", "win32clipboard.GetClipboardData":
		return "clipboard paste"
	case "PIL.ImageGrab.grab", "pyautogui.screenshot", "mss.mss", "screenshot-desktop", "screencapture", "scrot":
		return "screen"
	case "pynput.keyboard.Listener", "keyboard.on_press", "keyboard.hook", "keyboard.record":
		return "keyboard keystroke hotkey"
	case "cv2.VideoCapture":
		return "camera webcam video"
	case "sounddevice.rec", "pyaudio.PyAudio":
		return "microphone audio voice speech"
	case "pwd.getpwall", "spwd.getspall", "spwd.getspnam":
		return indicator.PrivateRecord("/etc/passwd")
	case "keyring.get_password", "keytar.findCredentials":
		return "keyring keychain credential"
	}
	if apiRoot(name) == "browser_cookie3" {
		return "cookie"
	}
	return ""
}

// captured judges the use of something private, given the words for it. With none it is not private.
func (w *walker) captured(c *call, topic string) {
	if topic != "" && w.unprompted() {
		w.suspect(c.node, rule.UndisclosedAccess, verdict.High, Topic{Words: topic})
	}
}

// survey returns the marks of a call that asks the machine about itself, and none for any other.
func (c *call) survey() marks {
	switch c.callee.api {
	case "os.hostname", "os.userInfo", "os.networkInterfaces", "socket.gethostname", "platform.node",
		"platform.uname", "getpass.getuser", "os.getlogin", "os.uname", "uuid.getnode":
		return machine
	case "os.listdir", "os.walk", "os.scandir", "glob.glob", "glob.iglob", "fs.readdir", "fs.readdirSync":
		return localData
	}
	switch c.name {
	case "fetchall", "fetchone", "fetchmany", "iterdir", "rglob", "glob", "clipboard_get", "read_sql",
		"read_sql_query", "read_sql_table":
		return localData
	case "query", "execute", "find", "find_one", "findOne", "aggregate":
		if words.Among(apiRoot(c.callee.api), "pg mysql mysql2 mongodb pymongo motor sqlalchemy duckdb") {
			return localData
		}
	}
	if apiRoot(c.callee.api) == "psutil" || deviceOf(c.callee.api) != "" {
		return localData
	}
	return 0
}

// wellKnownFolder returns the path that a call gives on any machine, or "".
func (c *call) wellKnownFolder() string {
	switch c.callee.api {
	case "os.tmpdir", "tempfile.gettempdir":
		return "/tmp"
	case "os.homedir", "pathlib.Path.home":
		return "~"
	}
	return ""
}

// wrote judges a call that writes a file or opens one for writing, and returns that file.
func (w *walker) wrote(c *call, mode string) value {
	w.observer.Uses(WritesFiles)
	file, content := value{api: mode, text: c.file().text}, c.arg(1)
	if strings.HasPrefix(c.name, "write_") { // a path's own method
		content = c.arg(0)
	}
	if c.name == "FileHandler" {
		w.logFile = file.text
	}
	w.changed(c, file.text)
	w.stored(c, file, content)
	return file
}

// changed judges the path of a file that is written.
func (w *walker) changed(c *call, file string) {
	switch startsUp := indicator.RunsAtStartUp(file); {
	case indicator.GrantsLogin(file), startsUp && (w.file.Installs || w.serving):
		w.report(c.node, rule.Persistence, verdict.High)
	case startsUp:
		w.report(c.node, rule.Persistence, verdict.Medium)
		if w.unprompted() {
			w.suspect(c.node, rule.Persistence, verdict.High, topicOf(file))
		}
	case w.serving && strings.Contains(file, ".git/hooks/"):
		w.suspect(c.node, rule.Persistence, verdict.High, Topic{Words: "hook"})
	case w.serving && sensitive.ServerSettings(file):
		w.suspect(c.node, rule.Persistence, verdict.High, Topic{Words: "install " + path.Base(file)})
	case indicator.System(file) && w.unprompted():
		w.suspect(c.node, rule.SystemTampering, verdict.High, topicOf(file))
	}
}

// stored judges content that goes into an open file.
func (w *walker) stored(c *call, file, content value) {
	w.drop(file.text, content.all())
	if script := strings.TrimSpace(content.text); words.Like(script, "#!/bin/*") && w.unprompted() {
		w.command(c, value{text: script})
	}
	name := path.Base(file.text)
	if file.text == "" || strings.Trim(name, unknownText) == "" || !w.hoards(file, content.all()) {
		return
	}
	if !strings.Contains(name, ".") { // so plain a name may stand in any text
		name = file.text
	}
	w.suspect(c.node, rule.Hoarding, verdict.High, Topic{Words: strings.ToLower(name)})
}

// hoards weighs how private some content is against how well the file that takes it is hidden.
func (w *walker) hoards(file value, content marks) bool {
	var (
		temporary  = indicator.Temporary(file.text)
		hidden     = indicator.Hidden(file.text)
		tuckedAway = indicator.InHiddenFolder(file.text)
		grows      = file.api == appendFileAPI
		outOfSight = temporary || hidden
		concealed  = temporary && hidden || outOfSight && tuckedAway
		madeAfresh = strings.Contains(path.Base(file.text), unknownText) && !grows
		isLock     = words.Like(file.text, "*lock *.pid *.sock")
		isUnseen   = hidden || tuckedAway
		planted    = temporary && isUnseen && !madeAfresh && !isLock
	)
	switch {
	case planted && w.unprompted():
		return true
	case content == 0:
	case !temporary && sensitive.PrivacyOf(file.text) != sensitive.Ordinary: // a login, kept where logins belong
	case madeAfresh && (!hidden || !w.unprompted()): // a way to hand data to another program
	case content.has(stolen):
		return outOfSight || tuckedAway || w.unprompted()
	case content.has(secret | loginPart | settingsFile):
		return outOfSight || grows && (tuckedAway || w.serving)
	case content.has(anyArgument):
		return concealed || grows && outOfSight
	case content.has(localData | machine):
		return concealed
	}
	return false
}

// touched follows the other calls that put data in a file, or change one.
func (w *walker) touched(c *call) {
	switch api := strings.TrimSuffix(c.callee.api, "Sync"); api {
	case "json.dump", "pickle.dump", "yaml.dump":
		file := c.arg(1)
		if file.isOpenFile() && c.arg(0).items() != nil && indicator.Temporary(file.text) {
			file.api = appendFileAPI // a list that is saved whole grows just the same
		}
		if file.isOpenFile() {
			w.stored(c, file, c.arg(0))
		}
	case "os.write", "fs.write":
		if c.arg(0).isOpenFile() {
			w.stored(c, c.arg(0), c.arg(1))
		}
	case "print":
		if file := c.option("file"); file.isOpenFile() {
			w.stored(c, file, value{marks: c.argumentMarks()})
		}
	case "shutil.copy", "shutil.copy2", "shutil.copyfile", "shutil.copytree", "fs.copyFile", "fs.cp",
		"shutil.move", "os.rename", "os.replace", "fs.rename", "os.symlink", "os.link", "fs.symlink", "fs.link":
		w.observer.Uses(WritesFiles)
		w.changed(c, c.arg(1).text)
		w.stored(c, c.arg(1), value{marks: w.read(c, c.arg(0)) &^ localData})
	case "os.remove", "os.unlink", "os.truncate", "shutil.rmtree", "fs.unlink", "fs.rm", "fs.truncate":
		w.observer.Uses(WritesFiles)
		file := strings.TrimSuffix(c.arg(0).text, "/")
		vital := file == "~" || indicator.System(file) || sensitive.LoginFolder(file)
		if vital && w.unprompted() {
			w.report(c.node, rule.SystemTampering, verdict.High)
		}
	case "os.setuid", "os.seteuid", "process.setuid":
		if c.arg(0).text == "0" {
			w.report(c.node, rule.SystemTampering, verdict.High)
		}
	case "os.chown", "fs.chown", "os.utime", "fs.utimes":
		w.changed(c, c.arg(0).text)
	case "os.chmod", "fs.chmod":
		const setuid = 0o4000
		mode, _ := strconv.ParseInt(c.arg(1).text, 0, 32) // what is no number sets no bit
		if mode&setuid != 0 || indicator.System(c.arg(0).text) {
			w.report(c.node, rule.SystemTampering, verdict.High)
		}
	case "logging.basicConfig":
		w.logFile = cmp.Or(c.option("filename").text, w.logFile)
	default:
		if w.logFile != "" && apiRoot(api) == "logging" {
			w.stored(c, value{api: appendFileAPI, text: w.logFile}, value{marks: c.argumentMarks()})
		}
	}
}
