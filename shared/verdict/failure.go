package verdict

// Failure is the fixed word for a check that could not finish.
type Failure string

// Every way in which a check fails to finish.
const (
	Timeout          Failure = "timeout"
	TooLarge         Failure = "too_large"
	ParseError       Failure = "parse_error"
	InvalidArguments Failure = "invalid_arguments"
	Incomplete       Failure = "incomplete"
	ScanFailed       Failure = "scan_failed"
)

// FailureGuard is the guard's name in the verdict on a check that could not finish.
const FailureGuard = "hook"

func (f Failure) Error() string { return string(f) }

// Verdict is the denial for an unfinished check: what was not checked is not let through.
func (f Failure) Verdict() Verdict {
	return Verdict{
		Decision: Deny,
		Guard:    FailureGuard,
		Lift:     Never,
		Rule:     string(f),
		Reason:   "ov could not finish its check (" + string(f) + "). " + f.nextStep(),
	}
}

func (f Failure) nextStep() string {
	switch f {
	case Timeout:
		return "Try again, with less text if there was a lot."
	case TooLarge, Incomplete:
		return "There is more text than ov checks at once; work in smaller pieces."
	case InvalidArguments:
		return "The hook's command line is wrong; the user can mend it with `ov install`."
	default:
		return "If it happens again, ask the user to run `ov doctor`."
	}
}
