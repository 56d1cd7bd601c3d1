package agent

import "github.com/ov-guard/ov/shared/event"

// The rows are plain data, so they cost nothing at start-up.
var all = [...]*Profile{&ClaudeCode, &Codex, &Gemini, &Copilot, &OpenCode, &Cursor}

// ClaudeCode is Anthropic's agent.
var ClaudeCode = Profile{
	ID:              "claude-code",
	Title:           "Claude Code",
	Programs:        []string{"claude"},
	Packages:        []string{"@anthropic-ai/claude-code"},
	UserFolder:      ".claude",
	FolderVariable:  "CLAUDE_CONFIG_DIR",
	ProjectVariable: "CLAUDE_PROJECT_DIR",
	Settings: []string{
		".claude", ".claude.json", ".claude-plugin", ".mcp.json", "etc/claude-code", "application support/claudecode",
	},
	HookFiles: []string{
		"*/.claude/settings.json", "*/.claude/settings.local.json", "*/.claude/plugins/*/ov/*",
		"*/.claude/plugins/ov/*", "*/.claude/skills/ov/*", "*/managed-settings.json", "*/managed-settings.d/*.json",
		// The module of the local scope has the project's digest in its name.
		"*/.claude/skills/ov-*/hooks/*", "*/.claude/skills/ov-*/.claude-plugin/*",
	},
	ServerFiles: []string{"*/.mcp.json", "*/.claude.json"},
	ServersKey:  UsualServersKey,
	Logins:      []string{"*/.claude/.credentials.json"},
	Events: EventNames{
		event.BeforeTool:   "PreToolUse",
		event.AfterTool:    "PostToolUse",
		event.Prompt:       "UserPromptSubmit",
		event.SessionStart: "SessionStart",
		event.Permission:   "PermissionRequest",

		event.SettingsChange: "ConfigChange",
	},
	Tools: []Tools{
		{event.ShellTool, []string{"Bash", "Monitor", "PowerShell"}},
		{event.ReadTool, []string{"Read"}},
		{event.WriteTool, []string{"Write", "Edit", "MultiEdit", "NotebookEdit"}},
		{event.GrepTool, []string{"Grep"}},
		{event.GlobTool, []string{"Glob"}},
		{event.FetchTool, []string{"WebFetch"}},
		{event.WebSearchTool, []string{"WebSearch"}},
		{event.SubagentTool, []string{"Agent", "Task"}},
		{event.QuestionTool, []string{"AskUserQuestion", "ExitPlanMode"}},
	},
	Transcripts: "projects",
}

// Codex is OpenAI's agent.
var Codex = Profile{
	ID:             "codex",
	Title:          "Codex",
	Programs:       []string{"codex"},
	Packages:       []string{"@openai/codex"},
	UserFolder:     ".codex",
	FolderVariable: "CODEX_HOME",
	Settings:       []string{".codex", "etc/codex"},
	HookFiles:      []string{"*/.codex/hooks.json", "*/.codex/config.toml", "/etc/codex/*"},
	ServerFiles:    []string{"*/.codex/config.toml"},
	ServersKey:     "mcp_servers",
	Logins:         []string{"*/.codex/auth.json", "*/.codex/.credentials.json", "*/.codex/shell_snapshots/*"},
	Events: EventNames{
		event.BeforeTool:   "PreToolUse",
		event.AfterTool:    "PostToolUse",
		event.Prompt:       "UserPromptSubmit",
		event.SessionStart: "SessionStart",
	},
	Tools: []Tools{
		{event.ShellTool, []string{"Bash"}},
		{event.ReadTool, []string{"view_image"}},
		{event.WriteTool, []string{"apply_patch"}},
		{event.SubagentTool, []string{"spawn_agent", "collaborationspawn_agent"}},
		{event.QuestionTool, []string{"request_user_input"}},
	},
	Transcripts: "sessions",
}

// Gemini is Google's agent.
var Gemini = Profile{
	ID:               "gemini",
	Title:            "Gemini CLI",
	Programs:         []string{"gemini"},
	Packages:         []string{"@google/gemini-cli"},
	UserFolder:       ".gemini",
	FolderVariable:   "GEMINI_CLI_HOME",
	FolderInVariable: ".gemini",
	ProjectVariable:  "GEMINI_PROJECT_DIR",
	Settings:         []string{".gemini", "etc/gemini-cli"},
	HookFiles:        []string{"*/.gemini/settings.json", "*/.gemini/trustedfolders.json", "/etc/gemini-cli/*"},
	ServerFiles:      []string{"*/.gemini/settings.json"},
	ServersKey:       UsualServersKey,
	Logins: []string{
		"*/.gemini/oauth_creds.json", "*/.gemini/gemini-credentials.json", "*/.gemini/mcp-oauth-tokens.json",
		"*/.gemini/google_accounts.json",
	},
	Events: EventNames{
		event.BeforeTool:   "BeforeTool",
		event.AfterTool:    "AfterTool",
		event.Prompt:       "BeforeAgent",
		event.SessionStart: "SessionStart",
		event.Outgoing:     "BeforeModel",
	},
	Tools: []Tools{
		{event.ShellTool, []string{"run_shell_command"}},
		{event.ReadTool, []string{"read_file", "read_many_files"}},
		{event.WriteTool, []string{"write_file", "replace"}},
		{event.GrepTool, []string{"grep_search"}},
		{event.GlobTool, []string{"glob", "list_directory"}},
		{event.FetchTool, []string{"web_fetch"}},
		{event.WebSearchTool, []string{"google_web_search"}},
		{event.SubagentTool, []string{"invoke_agent"}},
		{event.QuestionTool, []string{"ask_user", "exit_plan_mode"}},
	},
	Transcripts: "tmp",
}

// Copilot is GitHub's agent.
var Copilot = Profile{
	ID:              "copilot",
	Title:           "Copilot CLI",
	Programs:        []string{"copilot"},
	Packages:        []string{"@github/copilot"},
	UserFolder:      ".copilot",
	FolderVariable:  "COPILOT_HOME",
	ProjectVariable: "COPILOT_PROJECT_DIR",
	Settings:        []string{".copilot", ".github/hooks", ".github/copilot", ".github/mcp.json", "etc/github-copilot"},
	HookFiles: []string{
		"*/.copilot/hooks/*", "*/.copilot/settings.json", "*/.github/hooks/*.json", "*/.github/copilot/settings.json",
		"*/.github/copilot/settings.local.json", "/etc/github-copilot/*",
	},
	ServerFiles: []string{"*/.copilot/mcp-config.json", "*/.github/mcp.json"},
	ServersKey:  UsualServersKey,
	Logins: []string{
		"*/.copilot/config.json", "*/.copilot/providers.json", "*/.copilot/mcp-oauth-config/*",
		"*/.copilot/mcp-secrets/*", "*/.config/github-copilot/*.json",
	},
	Events: EventNames{
		event.BeforeTool:   "preToolUse",
		event.AfterTool:    "postToolUse",
		event.Prompt:       "userPromptSubmitted",
		event.SessionStart: "sessionStart",
	},
	Tools: []Tools{
		{event.ShellTool, []string{"bash", "powershell"}},
		{event.ReadTool, []string{"view"}},
		{event.WriteTool, []string{"create", "edit", "apply_patch"}},
		{event.GrepTool, []string{"grep", "rg"}},
		{event.GlobTool, []string{"glob"}},
		{event.FetchTool, []string{"web_fetch"}},
		{event.WebSearchTool, []string{"web_search"}},
		{event.SubagentTool, []string{"task"}},
		{event.QuestionTool, []string{"ask_user", "exit_plan_mode"}},
	},
	Transcripts: "session-state",
}

// OpenCode has no command hooks, so a plugin of ov's calls it.
var OpenCode = Profile{
	ID:               "opencode",
	Title:            "OpenCode",
	Programs:         []string{"opencode"},
	Packages:         []string{"opencode-ai"},
	UserFolder:       ".config/opencode",
	FolderVariable:   "XDG_CONFIG_HOME",
	FolderInVariable: "opencode",
	Settings:         []string{".opencode", ".config/opencode", "opencode.json", "opencode.jsonc", "etc/opencode"},
	HookFiles: []string{
		"*/.config/opencode/plugins/ov.js", "*/.opencode/plugins/ov.js", "*/.opencode/plugin/ov.js",
	},
	ServerFiles: []string{"*/opencode.json", "*/opencode.jsonc"},
	ServersKey:  "mcp",
	Logins: []string{
		"*/.local/share/opencode/auth.json", "*/.local/share/opencode/mcp-auth.json",
		"*/.local/share/opencode/opencode.db*",
	},
	Events: EventNames{
		event.BeforeTool:   "tool.execute.before",
		event.AfterTool:    "tool.execute.after",
		event.Prompt:       "chat.message",
		event.SessionStart: "session.created",
		event.Outgoing:     "experimental.chat.messages.transform",
	},
	Tools: []Tools{
		{event.ShellTool, []string{"bash"}},
		{event.ReadTool, []string{"read"}},
		{event.WriteTool, []string{"write", "edit", "apply_patch"}},
		{event.GrepTool, []string{"grep"}},
		{event.GlobTool, []string{"glob"}},
		{event.FetchTool, []string{"webfetch"}},
		{event.WebSearchTool, []string{"websearch"}},
		{event.SubagentTool, []string{"task"}},
		{event.QuestionTool, []string{"question", "plan_exit"}},
	},
}

// Cursor is known only from its documents.
var Cursor = Profile{
	ID:              "cursor",
	Title:           "Cursor",
	Programs:        []string{"cursor-agent", "cursor"},
	UserFolder:      ".cursor",
	ProjectVariable: "CURSOR_PROJECT_DIR",
	Settings:        []string{".cursor", "etc/cursor"},
	HookFiles:       []string{"*/.cursor/hooks.json", "/etc/cursor/*"},
	ServerFiles:     []string{"*/.cursor/mcp.json"},
	ServersKey:      UsualServersKey,
	Logins: []string{
		"*/.config/cursor/auth.json", "*/.cursor/auth.json", "*/cursor/user/globalstorage/state.vscdb*",
	},
	Events: EventNames{
		event.BeforeTool:   "preToolUse",
		event.AfterTool:    "postToolUse",
		event.Prompt:       "beforeSubmitPrompt",
		event.SessionStart: "sessionStart",
	},
	Tools: []Tools{
		{event.ShellTool, []string{"Shell"}},
		{event.ReadTool, []string{"Read"}},
		{event.WriteTool, []string{"Write", "StrReplace", "Delete"}},
		{event.GrepTool, []string{"Grep"}},
		{event.FetchTool, []string{"WebFetch"}},
		{event.SubagentTool, []string{"Task"}},
	},
	Transcripts: "projects",
}
