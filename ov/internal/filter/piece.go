package filter

import (
	"github.com/ov-guard/ov/runtime/adapter"
	"github.com/ov-guard/ov/runtime/audit"
	"github.com/ov-guard/ov/runtime/hook"
	"github.com/ov-guard/ov/shared/event"
	"github.com/ov-guard/ov/shared/hookcmd"
	"github.com/ov-guard/ov/shared/verdict"
)

// redactor judges each piece of output as text on its way to the model.
type redactor struct {
	command hookcmd.Command
	session string
	at      event.Place
	judge   hook.Judge
}

func (r redactor) redact(text string) (shown string) {
	defer func() {
		if recover() != nil { // The panic's text may hold the output.
			shown = adapter.WithheldNote + verdict.ScanFailed.Verdict().Reason + "\n"
		}
	}()
	e := &event.Event{
		Agent: r.command.Agent, Phase: event.Outgoing, Place: r.at, Session: r.session,
		Result: []event.Text{{Value: text}},
	}
	answer := r.judge(hook.Request{Call: piece{e}, Options: r.command.Options})
	if record, worthLogging := audit.NewRecord(e, answer.Verdicts); worthLogging && e.Home != "" {
		_ = audit.Of(e.Home).Append(record) // The agent's sandbox may forbid it.
	}
	return string(answer.Reply.Stdout)
}

// piece is an adapter.Call whose reply is its text as the model may see it.
type piece struct{ event *event.Event }

func (p piece) Event() *event.Event { return p.event }

func (piece) Abilities() verdict.Abilities { return verdict.Abilities{Stop: true, Edit: true} }

func (p piece) Reply(o verdict.Outcome) adapter.Reply {
	text := p.event.Result[0].Value
	for _, edited := range verdict.Apply(p.event.Result, o.Edits) {
		text = edited
	}
	if o.Decision == verdict.Deny {
		text = adapter.WithheldNote + o.Reason + "\n"
	}
	return adapter.Reply{Stdout: []byte(text)}
}
