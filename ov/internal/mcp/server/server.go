// Package server serves one project's vault to an agent over MCP.
// No result and no error of its tools holds a secret's value.
package server

import (
	"context"
	"errors"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ov-guard/ov/ov/internal/vault"
	"github.com/ov-guard/ov/shared/dirs"
)

const instructions = `The ov vault lets you use credentials without seeing them. Store one with vault_create_secret, ` +
	`write code that reads it from the environment variable of the same name, and run that code with vault_run, ` +
	`or with "ov run -- COMMAND" in a shell. For a value that only the user has, ask them to run "ov vault set NAME" ` +
	`in their own terminal, not to paste it into the conversation.`

// Serve answers on stdin and stdout for the project around dir, until the client
// leaves or ctx ends. Commands that are still running are ended before it returns.
func Serve(ctx context.Context, home dirs.Home, dir, version string) error {
	err := newServer(ctx, home, dir, version).Run(ctx, newTransport(os.Stdin, os.Stdout))
	if err == nil || ctx.Err() != nil {
		return nil
	}
	// The library's error may quote the message that it could not read.
	return errors.New("the client broke the protocol, or left in the middle of a call\n" +
		"An agent starts this command; register it with `ov mcp install claude-code`")
}

// tools is what the tools' handlers share.
type tools struct {
	// serving ends when the server is told to stop.
	serving context.Context
	home    dirs.Home
	dir     string
	store   *vault.Store
	project vault.Scope
}

func newServer(serving context.Context, home dirs.Home, dir, version string) *mcp.Server {
	project := vault.Project(home.ProjectRoot(dir))
	t := &tools{serving: serving, home: home, dir: dir, store: vault.At(home), project: project}
	about := &mcp.Implementation{Name: "ov", Title: "ov vault", Version: version}
	server := mcp.NewServer(about, &mcp.ServerOptions{Instructions: instructions})

	reads := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	adds := &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	destroys := &mcp.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(false)}
	runs := &mcp.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)}

	addTool(server, "vault_create_secret", adds, t.create,
		"Store a new secret. Give exactly one of: value; generate; or dotenv_file or file, "+
			"which copy a value without your seeing it. "+
			"Code then reads it from the environment variable of the same name, under vault_run.")
	addTool(server, "vault_update_secret", destroys, t.update,
		"Replace the value of a stored secret. The old value is lost. "+
			"Give exactly one of: value, generate, dotenv_file or file.")
	addTool(server, "vault_delete_secret", destroys, t.delete, "Delete a stored secret for good.")
	addTool(server, "vault_list_secrets", reads, t.list,
		"List the names of the secrets that this project sees. Values are never returned.")
	addTool(server, "vault_secret_exists", reads, t.exists,
		"Say whether this project sees a secret of the given name.")
	addTool(server, "vault_status", reads, t.status,
		"Check that the vault opens, and say where its key is kept and how many secrets it holds.")
	addTool(server, runTool, runs, t.run,
		"Run a command with secrets as environment variables, and return its exit code and output "+
			"with their values masked. "+
			`There is no shell: to use $NAME in an argument, or a pipe, run ["sh", "-c", "SCRIPT"]. `+
			`There is no stdin. For a server that keeps running, use "ov run -- COMMAND" in a background shell.`)
	return server
}
