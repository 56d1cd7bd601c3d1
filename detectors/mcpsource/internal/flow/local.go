package flow

import (
	"cmp"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/indicator"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/shared/verdict"
)

// This file follows what code takes from the machine.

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
	if indicator.BrowserHistory(file.text) && file.others == nil { // private, but no credential
		return localData
	}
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
