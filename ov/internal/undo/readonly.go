package undo

import (
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/location"
	"github.com/ov-guard/ov/runtime/facts"
	"github.com/ov-guard/ov/shared/event"
)

const (
	// readers change no file but by a redirection or an option that the analysis follows.
	readers = " : [ [[ ack ag awk base64 basename bat break cal cat cd cksum cloc cmp column " +
		"comm command continue curl cut date declare df diff dig dirname du echo egrep env exit export expr " +
		"false fd fgrep file find fmt fold free getent grep head hexdump host hostname id jq kill less local " +
		"locale ls lsof man md5 md5sum more netstat nl nproc nslookup od paste pgrep ping popd printenv " +
		"printf ps pushd pwd read readlink realpath return rev rg sed seq set sha1sum sha256sum shasum shift " +
		"sleep sort ss stat strings tac tail tee test tokei tr tree true type uname unset uptime wait wc " +
		"whereis which whoami xargs "
	// gitReaders leave the work tree alone. A commit is not one, since its hooks may rewrite files.
	gitReaders = " --version add blame branch cat-file check-ignore config describe diff diff-tree " +
		"fetch for-each-ref grep help log ls-files ls-remote ls-tree merge-base reflog remote rev-list " +
		"rev-parse shortlog show show-ref status tag version "
	// toolReaders start the names of the MCP tools that only look.
	toolReaders = " describe fetch find get list query read resolve search show view "
	// toolChangers give away one that does more, as in find_and_replace or delete_view.
	toolChangers = " and or create delete drop edit move remove rename replace set update write "
)

func among(word, list string) bool { return word != "" && strings.Contains(list, " "+word+" ") }

// kindOf returns what sort of change a call may make to files, or "" if it only reads.
func kindOf(call *facts.Call) (kind Kind) {
	for _, action := range call.Actions {
		switch action.Kind {
		case event.Write, event.Delete, event.Copy:
			partial := len(action.Changes) > 0 && !action.Changes[0].Whole
			if kind == "" && partial {
				kind = Editing
			} else if !partial {
				kind = Writing
			}
		case event.RunOther:
			return Command
		case event.Run:
			if !onlyReads(call) {
				return Command
			}
		case event.CallServer:
			if len(call.Actions) == 1 && !toolOnlyReads(action.ServerTool) {
				return Command
			}
		default:
		}
	}
	return kind
}

func toolOnlyReads(name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
	reads := func(part string) bool { return among(part, toolReaders) }
	changes := func(part string) bool { return among(part, toolChangers) }
	return slices.ContainsFunc(parts[:min(len(parts), 2)], reads) && !slices.ContainsFunc(parts, changes)
}

func onlyReads(call *facts.Call) bool {
	script := call.Effects()
	if !script.AllCommandsKnown() || slices.ContainsFunc(script.Commands, mayChangeFiles) {
		return false
	}
	return !script.Has(func(e effect.Effect) bool {
		changes := e.Kind == effect.Write || e.Kind == effect.Delete || e.Kind == effect.Chmod
		return changes && !call.Locate(e).In(location.Stream, location.Scratch)
	})
}

func mayChangeFiles(c effect.Command) bool {
	if c.Wraps {
		// What a shell runs from a file is followed only in part.
		runsText := strings.HasSuffix(c.Program, "sh") && len(c.Words) > 1 && among(c.Words[1].Text, " -c -lc -ec ")
		return !runsText && !among(c.Program, " command env find nice time timeout xargs ")
	}
	if c.Program != "git" {
		isLocal := strings.Contains(c.Words[0].Text, "/") && !strings.Contains(c.Words[0].Text, "/bin/")
		return isLocal || !among(c.Program, readers)
	}
	for args := c.Words[1:]; len(args) > 0; args = args[1:] {
		switch args[0].Text {
		case "-C", "-c":
			args = args[min(1, len(args)-1):]
		case "--no-pager", "-P":
		default:
			return !among(args[0].Text, gitReaders)
		}
	}
	return false
}
