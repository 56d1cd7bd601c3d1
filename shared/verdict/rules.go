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

// CodedRule describes one of the rules above, which a policy can name.
type CodedRule struct {
	ID, Guard string
	Decision  Decision
	Summary   string
}

// CodedRules lists them.
func CodedRules() []CodedRule {
	return []CodedRule{
		{CommitCredential, "secrets", Deny, "A Git add, commit or push would take a new secret."},
		{CommitUnchecked, "secrets", Ask, "A Git add, commit or push is too large to check in time."},
		{OnlyCopy, "files", Deny, "A write would drop the only copy of a secret."},
		{SwitchedOff, "commands", Deny, "Changed settings would switch ov off in a running session."},
		{LargeRead, "redact", Deny, "A large read would send a credential before it can be redacted."},
		{MarkerWriteBack, "redact", Deny, "A redaction marker would go where its value cannot be restored."},
		{MentionCredential, "redact", Deny, "A prompt attaches a file that holds a credential."},
		{MentionCredentialFile, "redact", Deny, "A prompt attaches a credential file."},
		{MCPFindings, "mcp", Deny, "An MCP server that is being added has open critical or high findings."},
		{MCPIncomplete, "mcp", Deny, "The scan of an MCP server that is being added could not finish."},
		{MCPUnscanned, "mcp", Ask, "An MCP server that is being added has not been scanned yet."},
		{MCPFlaggedServer, "mcp", Ask, "A call goes to an MCP server with open critical or high findings."},
		{MCPDecision, "mcp", Ask, "The agent would allow an MCP server, dismiss a finding or redirect a scan."},
		{MCPClean, "mcp", None, "You are told the score of an MCP server that passed its scan."},
		{MCPServers, "mcp", None, "You are told of new and changed MCP servers when a session starts."},
		{CannotSave, "undo", Ask, "A call would destroy uncommitted work that no snapshot can hold."},
	}
}

// MarkerRestored is only logged. No policy can name it: without its edits, a marker would take the value's place.
const MarkerRestored = "marker-restored"
