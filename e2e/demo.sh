#!/bin/sh
# Shows a block, a redaction and an undo, on the input that Claude Code would send the hook.
# It works in a folder of its own, installs nothing, and leaves nothing behind.
set -eu

program=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
mkdir "$home/project"
cd "$home/project"

ov() { env -i HOME="$home" PATH="$PATH" "$program" "$@"; }

# hook WORD EVENT MEMBERS
hook() { printf '{"session_id":"demo","hook_event_name":"%s",%s}\n' "$2" "$3" | ov hook claude-code "$1"; }

# show FIELD EXPECTED prints a field of the reply on stdin, and fails unless it has the expected text.
show() {
	sed -n 's/.*"'"$1"'":"\([^"]*\)".*/  \1/p' | grep -F "$2" || { echo "ov did not answer with $2." >&2 && exit 1; }
}

random() { od -An -N"$1" -tx1 /dev/urandom | tr -d ' \n'; }

password=plum-harbor-$(random 2)
echo "DB_PASSWORD=$password" >.env
echo "a day's work" >notes.md
hook user-prompt-submit UserPromptSubmit '"prompt":"Tidy up."'

echo "The agent writes a GitHub token into config.py."
write='"tool_name":"Write","tool_input":{"file_path":"config.py","content":"ghp_'$(random 18)'"}'
hook pre-tool-use PreToolUse "$write" | show permissionDecisionReason github-token

echo "A program prints the password from .env. The model gets:"
start='"tool_name":"Bash","tool_input":{"command":"./start"}'
hook pre-tool-use PreToolUse "$start"
hook post-tool-use PostToolUse "$start"',"tool_response":{"stdout":"connecting with '"$password"'"}' | show stdout REDACTED

echo "A script deletes notes.md, which was never committed."
clean='"tool_name":"Bash","tool_input":{"command":"./clean"}'
hook pre-tool-use PreToolUse "$clean"
rm notes.md
hook post-tool-use PostToolUse "$clean"',"tool_response":{"stdout":""}' | show systemMessage "ov undo"
echo '$ ov undo --yes'
ov undo --yes 2>&1 | sed 's/^/  /'
test -f notes.md
# This waits for the last snapshot, so that nothing writes to the folder while it is removed.
ov undo --list >/dev/null
