package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/ov-guard/ov/detectors/effect"
)

// redirected follows a command with its redirections, and returns what still reaches its standard output.
func (s *session) redirected(statement *syntax.Stmt) string {
	if len(statement.Redirs) == 0 {
		return s.command(statement)
	}
	defer func(stdin string, by int) { s.stdin, s.by = stdin, by }(s.stdin, s.by)
	s.by = 0
	if statement.Cmd == nil {
		s.stdin = ""
	}
	file, how := "/dev/stdout", effect.Replace
	for _, r := range statement.Redirs {
		descriptor := "1"
		if r.N != nil {
			descriptor = r.N.Value
			// {NAME}>file stores the descriptor in NAME.
			s.script.Sets = s.script.Sets || strings.HasPrefix(descriptor, "{")
		}
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			s.stdin = s.hereDocument(r)
		case syntax.WordHdoc:
			s.stdin = s.word(r.Word) + "\n"
		case syntax.RdrIn, syntax.RdrInOut:
			if s.stdin = s.read(strings.Join(s.appendFields(nil, r.Word), " "), false); r.N != nil {
				put(&s.written, fileKey{s.machine, "/dev/fd/" + descriptor}, s.stdin)
			}
		case syntax.DplIn:
			if content, opened := s.written[fileKey{s.machine, "/dev/fd/" + s.word(r.Word)}]; opened {
				s.stdin = content
			}
		default:
			name := s.word(r.Word)
			if r.Op == syntax.DplOut && strings.Trim(name, "0123456789-") == "" {
				name = "/dev/fd/" + name
			}
			mode := effect.Replace
			if strings.Contains(r.Op.String(), ">>") {
				mode = effect.Append
			}
			if descriptor != "1" {
				s.write(name, mode, unknown)
				continue
			}
			s.write(file, how, "")
			file, how = name, mode
		}
	}
	// The files are opened before the command runs, so a cd inside it does not move them.
	opened, first := s.dir, len(s.script.Commands)
	out := s.command(statement)
	defer func(dir string) { s.dir = dir }(s.dir)
	s.dir = opened
	if how == effect.Replace {
		s.noteEmptied(file, statement, out, s.script.Commands[first:])
	}
	return s.write(file, how, out)
}

func (s *session) hereDocument(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	var body string
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		body = r.Hdoc.Lit()
	} else {
		body = s.parts(r.Hdoc.Parts, hereDocument)
	}
	s.spend(len(body))
	s.script.HereDocuments = append(s.script.HereDocuments, plain(body))
	return body
}
