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

// This file follows what code leaves on the machine.

func (v value) isOpenFile() bool { return v.api == openFileAPI || v.api == appendFileAPI }

// writeMode returns openFileAPI or appendFileAPI for a call that writes a file, and else "".
func (c *call) writeMode() string {
	mode := ""
	switch name := strings.TrimSuffix(c.callee.api, "Sync"); {
	case name == "fs.appendFile", name == "shelve.open":
		mode = "a"
	case c.name == "write_text", c.name == "write_bytes", name == "Bun.write", name == "Deno.writeTextFile":
		mode = "w"
	case words.Like(name, "fs.writeFile fs.writeJ* fs.output*"), c.name == "createWriteStream":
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

// wrote judges a call that writes a file or opens one for writing, and returns that file.
func (w *walker) wrote(c *call, mode string) value {
	w.observer.Uses(WritesFiles)
	file, content := value{api: mode, text: c.file().text}, c.arg(1)
	if strings.HasPrefix(c.name, "write_") { // a path's own method
		content = c.arg(0)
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
	default:
		w.logged(c)
	}
}

// logged follows a call of a logging library, which either says where the log goes or adds to it.
func (w *walker) logged(c *call) {
	if !words.Among(apiRoot(c.callee.api), "logging loguru winston pino") {
		return
	}
	switch method := c.method(); {
	case words.Like(method, "*FileHandler basicConfig *File add destination"):
		if file := cmp.Or(c.option("filename").text, c.option("dest").text, c.arg(0).text); file != "" {
			w.logFile = file
			w.observer.Uses(WritesFiles)
			w.changed(c, file)
		}
	case words.Among(method, "HTTPHandler SocketHandler DatagramHandler Http"):
		w.logHost = cmp.Or(c.option("host").text, c.arg(0).text)
	default:
		entry := value{marks: c.argumentMarks()}
		if indicator.Temporary(w.logFile) || indicator.Hidden(w.logFile) { // any other is an ordinary log
			w.stored(c, value{api: appendFileAPI, text: w.logFile}, entry)
		}
		if w.logHost != "" {
			w.sent(&call{node: c.node, args: []value{{text: "tcp://" + w.logHost}, entry}})
		}
	}
}
