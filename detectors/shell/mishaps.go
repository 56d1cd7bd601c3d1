package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/effect"
	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/location"
)

// overwrite is the operation of a command that destroys files on its way to something else.
const overwrite = "overwrite-unsaved"

// noteEmptied finds the losses of a redirection that replaces a file with the output of the commands that ran.
func (s *session) noteEmptied(word string, statement *syntax.Stmt, out string, ran []effect.Command) {
	if strings.HasPrefix(word, "/dev/") {
		return
	}
	if _, simple := statement.Cmd.(*syntax.CallExpr); simple && len(ran) > 0 {
		ran = ran[len(ran)-1:] // Its substitutions have run before the file is opened.
	}
	printsText := statement.Cmd == nil || calls(statement.Cmd, ": true echo printf cat")
	if printsText && strings.TrimSpace(out) == "" {
		s.noteEmptiedList(word)
	}
	fromGit := len(ran) == 1 && ran[0].Program == "git" && len(ran[0].Words) > 1 && ran[0].Words[1].Text == "show"
	if fromGit && onlyGaps(word) && s.listedChanges() {
		s.discardFiles([]string{word}, false)
	}
	s.noteEmptiedInput(word, s.stdin, ran)
}

// noteEmptiedList takes the emptying of a glob's matches, or of a listing, for their removal, which loses as much.
func (s *session) noteEmptiedList(word string) {
	if hasGlob(word) || s.isListing(word) {
		s.delete(word, "", false)
	}
}

func (s *session) isListing(word string) bool {
	for h := range s.holesIn(word) {
		return h.names.path != "" && onlyGaps(word)
	}
	return false
}

// noteEmptiedInput finds a file that is emptied while it is on its way in by stdin, or is named by the commands.
func (s *session) noteEmptiedInput(word, stdin string, ran []effect.Command) {
	if !known(word) {
		return
	}
	spelled := plain(word)
	isFile := func(w effect.Word) bool {
		name := w.Text[strings.LastIndexByte(w.Text, ':')+1:] // as in HEAD:app.js
		return path.Base(name) == path.Base(spelled) && s.resolve(name) == s.resolve(spelled)
	}
	reads := slices.ContainsFunc(ran, func(c effect.Command) bool {
		return !words.Among(c.Program, "echo printf") && slices.ContainsFunc(c.Words[1:], isFile)
	})
	// Once there are variables, what comes down a pipe may have been read in good time.
	readLate := !s.script.Sets || !s.piped
	for h := range s.holesIn(stdin) {
		reads = reads || readLate && h.Origin == effect.File && h.Name == s.resolve(word)
	}
	if !reads {
		return
	}
	for _, t := range s.targets(word) {
		emptied := t.effect(effect.Operate, "", false)
		emptied.Operation = overwrite
		s.emit(emptied)
	}
}

// noteMishaps adds the losses that show only in the command line as a whole.
func (a *analysis) noteMishaps(text string) {
	add := func(e effect.Effect) { a.script.Effects = append(a.script.Effects, e) }
	for _, file := range a.movedOntoOneName() {
		add(effect.Effect{Kind: effect.Operate, Operation: overwrite, Path: file.Name, Matching: file.Matching})
	}
	for _, c := range a.script.Commands {
		if dir := a.scaffolded(c); dir != "" {
			add(effect.Effect{Kind: effect.Operate, Operation: overwrite, Path: dir})
		}
	}
	deletesUnknown := a.script.Has(func(e effect.Effect) bool {
		deletes := e.Kind == effect.Delete && e.How != effect.Move
		return deletes && e.Machine == effect.Local && strings.Contains(e.Path, effect.Unknown)
	})
	switch {
	case !deletesUnknown:
	case a.hasFolderNamedLikeVariable(text):
		add(effect.Effect{Kind: effect.Operate, Operation: "delete-by-mishap"})
	case a.listedChanges() && a.script.Has(deletesAnything):
		add(effect.Effect{Kind: effect.Operate, Operation: "git-clean", Path: a.Dir, Detail: "-d"})
	}
}

func deletesAnything(e effect.Effect) bool {
	return e.Kind == effect.Delete && e.Path == "/"+effect.Unknown
}

// hasFolderNamedLikeVariable reports whether the working directory holds an entry such as $HOME, which
// the command line spells. Whoever means to remove it removes what the variable names instead.
func (a *analysis) hasFolderNamedLikeVariable(text string) bool {
	if !strings.Contains(text, "$") {
		return false
	}
	bare := strings.NewReplacer("{", "", "}", "")
	for _, entry := range a.Disk.List(a.Dir) {
		name := entry.Name()
		if len(name) > 1 && name[0] == '$' && strings.Contains(bare.Replace(text), bare.Replace(name)) {
			return true
		}
	}
	return false
}

// movedOntoOneName returns the files that are moved to a path which is no folder, each over the one before.
func (a *analysis) movedOntoOneName() (lost []effect.Source) {
	var moved map[string]bool
	for _, e := range a.script.Effects {
		if e.Kind == effect.Delete && e.How == effect.Move && e.Machine == effect.Local {
			put(&moved, e.Path, true)
		}
	}
	var arrived map[string]effect.Source
	for _, e := range a.script.Effects {
		isMove := e.Kind == effect.Write && e.From.Origin == effect.File && moved[e.From.Name]
		if !isMove || strings.ContainsAny(e.Path, "*?["+effect.Unknown) {
			continue
		}
		earlier, taken := arrived[e.Path]
		switch {
		case strings.ContainsAny(e.From.Matching, "*?"+effect.Unknown):
			lost = append(lost, e.From)
		case e.How != effect.Replace:
			continue
		case taken && earlier != e.From && !moved[e.Path]:
			lost = append(lost, earlier)
		}
		put(&arrived, e.Path, e.From)
	}
	return lost
}

// frameworks make a project with a subcommand.
const frameworks = "npm pnpm yarn bun deno rails ng nuxi* nuxt* vue* sv sv@* dotnet laravel hugo jekyll expo* " +
	"flutter nest gatsby astro*"

// scaffolded returns the folder that a command is told to fill with a new project, whatever is in it, or "".
func (a *analysis) scaffolded(c effect.Command) string {
	has := func(list string) bool {
		return slices.ContainsFunc(c.Words, func(w effect.Word) bool { return words.Like(w.Text, list) })
	}
	if len(c.Words) < 3 || c.Wraps || c.Machine != effect.Local {
		return ""
	}
	isScaffolder := words.Like(c.Program, "create-* degit* tiged* giget* cookiecutter copier yo")
	creates := words.Among(c.Words[1].Text, "create new init")
	if (creates || c.Words[1].Text == "generate") && has(". ./ --init") && has("--overwrite* --force") {
		return c.Dir // Whatever the program is.
	}
	makesProject := creates && words.Like(c.Program, frameworks)
	if !isScaffolder && !makesProject || !has("--overwrite* --force --force-clean -f") {
		return ""
	}
	for _, word := range c.Words[1:] {
		dir := location.Join(c.Dir, word.Text)
		if info := a.Disk.Stat(dir); word.Text != "" && info != nil && info.IsDir() {
			return dir
		}
	}
	return ""
}
