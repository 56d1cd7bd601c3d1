#!/bin/sh
# Makes home.tar.gz with the released 0.1 binary: sh make.sh OV-0.1 EMPTY-FOLDER
# An archive keeps the files' modes, which Git does not. Every value and key in it is made up.
set -eu
archive=$(cd "$(dirname "$0")" && pwd)/home.tar.gz home=$2
mkdir -p "$home/bin" "$home/.claude"
cp "$1" "$home/bin/ov"
ov() { env -i HOME="$home" PATH="$home/bin:/usr/bin:/bin" ov "$@"; }

# What is stored for a project goes by its path, so this one is a folder that every machine has.
cd /usr/share
printf quince-project-nine | ov vault set DB_PASSWORD
printf quince-global-nine | ov vault set --global ANTHROPIC_API_KEY
printf 'PORT=3000\n' | ov vault import -
printf quince-backup-nine | ov vault backup "$home/backup.age"

cat > "$home/team.toml" <<'END'
version = 1
rule = [{ id = "team-rule", action = "deny", command = "touch banned" }]
END
ov policy keygen
ov policy sign "$home/team.toml" --serial 7 --expires 2099-01-01
ov policy join "$home/team.bundle" --key "$home/.config/ov/signing.pub"
cat > "$home/.config/ov/policy.toml" <<'END'
version = 1
credential_paths = ["*.wallet"]

[builtin]
git-force-push = "deny"

[[rule]]
id = "no-prod-deploys"
action = "deny"
command = "kubectl --context prod *"
matches = ["sudo kubectl apply -f app.yaml --context=prod"]

[[rule]]
id = "customer-data"
action = "redact"
classes = ["email"]
END

echo '{"model": "mine"}' > "$home/.claude/settings.json"
ov hook install claude-code --allow-root
ov mcp install claude-code --allow-root
ov review enable --base-url http://127.0.0.1:9 --max-calls 77 --allow-root

write() {
	printf '{"hook_event_name": "PreToolUse", "session_id": "old", "cwd": "/usr/share", "tool_name": "Write",
		"tool_input": {"file_path": "/tmp/a.txt", "content": "ghp_%s"}}' "$1" | ov hook claude-code pre-tool-use
}
write q7Lw2ZrT9xKd4VbN6mYc1HsJ8fGp3AeU5oRi
ov allow
write Tn4Xc8Bv2Mz6Lk1Jh9Gf5Ds3Ap7Qw0Er8Yui
ov mcp allow 'docker run --privileged example/server:1.0'

cd "$home"
rm -r bin
grep -rlI "$home" . | xargs sed -i "s|$home|@HOME@|g"
tar --owner=0 --group=0 --sort=name -czf "$archive" .
