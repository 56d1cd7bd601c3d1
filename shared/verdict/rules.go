package verdict

// The ids of the built-in rules that are code. The others stand in the guards' tables, with their examples.
const (
	CannotSave            = "cannot-save"
	LargeRead             = "large-read"
	MarkerWriteBack       = "marker-write-back"
	OnlyCopy              = "only-copy"
	CommitCredential      = "commit-credential"
	CommitUnchecked       = "commit-unchecked"
	MentionCredential     = "mention-credential"
	MentionCredentialFile = "mention-credential-file"
	SwitchedOff           = "switched-off"

	MCPClean         = "mcp-clean"
	MCPFindings      = "mcp-findings"
	MCPIncomplete    = "mcp-incomplete"
	MCPUnscanned     = "mcp-unscanned"
	MCPFlaggedServer = "mcp-flagged-server"
	MCPDecision      = "mcp-decision"
	MCPServers       = "mcp-servers"
)

// RuleIDs lists the ids above, which a policy can name.
func RuleIDs() []string {
	return []string{
		CannotSave,
		LargeRead, MarkerWriteBack, OnlyCopy, MentionCredential, MentionCredentialFile,
		SwitchedOff,
		CommitCredential, CommitUnchecked,
		MCPClean, MCPFindings, MCPIncomplete, MCPUnscanned, MCPFlaggedServer, MCPDecision, MCPServers,
	}
}

// MarkerRestored is only logged. No policy can name it: without its edits, a marker would take the value's place.
const MarkerRestored = "marker-restored"
