package gate

import (
	"fmt"
	"strings"

	"github.com/ov-guard/ov/ov/internal/mcp/report"
	"github.com/ov-guard/ov/shared/verdict"
)

// A verdict's reason goes to the model, so it is made of ov's own words, ids and
// numbers. Even a file's name is the package's text, and stays out.

// maxListed is how many findings a reply spells out.
const maxListed = 5

func (s Subject) title() string {
	if s.Server == "" {
		return s.Target.Quoted()
	}
	return s.Server + " (" + s.Target.Quoted() + ")"
}

func listed(findings []report.Finding) string {
	var out strings.Builder
	for _, f := range findings[:min(len(findings), maxListed)] {
		fmt.Fprintf(&out, "\n- %s %s (%s): %s. %s", f.ID, f.Severity, f.Category, f.Title, f.Remedy)
	}
	if more := len(findings) - maxListed; more > 0 {
		fmt.Fprintf(&out, "\n- and %d more", more)
	}
	return out.String()
}

func flagged(s Subject, r report.Report) verdict.Verdict {
	findings := r.Blocking()
	return verdict.Verdict{Decision: verdict.Deny, Rule: verdict.MCPFindings, Reason: fmt.Sprintf(
		"ov refused the MCP server %s. It scores %d/100, with these open findings:%s\n"+
			"There are three ways on. Fix it, and try again. Or the user accepts the risk with `ov mcp allow %s`. "+
			"Or the user dismisses a finding with `ov mcp triage %s false-positive --reason TEXT`.",
		s.title(), r.Score(), listed(findings), s.Target.Quoted(), findings[0].ID)}
}

func incomplete(s Subject, r report.Report) verdict.Verdict {
	var gaps strings.Builder
	for _, gap := range r.OpenGaps() {
		fmt.Fprintf(&gaps, " The %s check could not run: %s.", gap.Check, gap.Reason)
	}
	return verdict.Verdict{Decision: verdict.Deny, Rule: verdict.MCPIncomplete, Reason: fmt.Sprintf(
		"ov refused the MCP server %s, because its scan is incomplete.%s Retry with `ov mcp scan %[3]s`, "+
			"or the user accepts it as it is with `ov mcp allow %[3]s`.", s.title(), &gaps, s.Target.Quoted())}
}

func unscanned(s Subject, scanning bool) verdict.Verdict {
	next := "Run `ov mcp scan " + s.Target.Quoted() + "`, then try again."
	if scanning {
		next = "A scan has started, so trying again in a moment will have an answer; " +
			"`ov mcp scan " + s.Target.Quoted() + "` waits for one."
	}
	return verdict.Verdict{Decision: verdict.Ask, Rule: verdict.MCPUnscanned,
		Reason: "ov: the MCP server " + s.title() + " is not yet scanned, " +
			"and would run with the user's access. " + next}
}

func passed(s Subject, r report.Report) verdict.Verdict {
	return verdict.Verdict{Rule: verdict.MCPClean, Notice: "ov: MCP server " + s.title() + ": " + summary(r)}
}

// summary sums a report up in one line.
func summary(r report.Report) string {
	state := string(r.Status())
	allOpen := len(r.Open(verdict.Low)) == len(r.Findings)
	if r.Status() == report.Findings && len(r.Blocking()) == 0 && allOpen {
		state = "minor findings only"
	} else if r.Status() != report.Clean && len(r.Blocking())+len(r.OpenGaps()) == 0 {
		state = "allowed by you"
	}
	return strings.Join(append([]string{fmt.Sprintf("%s, score %d/100.", state, r.Score())}, r.Notes...), " ")
}

func flaggedCall(s Subject, r report.Report) verdict.Verdict {
	return verdict.Verdict{Decision: verdict.Ask, Rule: verdict.MCPFlaggedServer, Reason: fmt.Sprintf(
		"ov: this tool belongs to the flagged MCP server %s. It scores %d/100, with these open findings:%s\n"+
			"The user can remove the server, or accept the risk with `ov mcp allow %s`.",
		s.title(), r.Score(), listed(dangers(r)), s.Target.Quoted())}
}

func unseen() verdict.Verdict {
	return verdict.Verdict{Decision: verdict.Ask, Rule: verdict.MCPUnscanned,
		Reason: "ov: this may add an MCP server that is not yet scanned, " +
			"and its definition is known only once the command runs. " +
			"Give it in full to the agent's `mcp add`, or write the file with the tool for that."}
}

func usersDecision() verdict.Verdict {
	return verdict.Verdict{Decision: verdict.Ask, Rule: verdict.MCPDecision,
		Reason: "ov: allowing an MCP server, dismissing a finding, or choosing whom a scan asks " +
			"is the user's decision. Ask them to run it."}
}
