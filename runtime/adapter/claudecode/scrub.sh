: ov-scrub-starts
# No hook can redact the output of a command that fails or is killed. So the line that this
# script is part of starts again without it, in a new shell whose output goes through ov.
if [ -z "${OV_RELAYED-}" ]; then
	__ov_line=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}
	case $__ov_line in
	*": ov-scrub""-starts"*)
		__ov_rest=${__ov_line#*": ov-scrub""-ends"?}
		__ov_line=${__ov_line%%": ov-scrub""-starts"*}$__ov_rest
		;;
	*) export OV_RELAYED=1 ;; # It was sourced, and will be again.
	esac
	if [ -x @OV@ ]; then
		exec @OV@ relay "${ZSH_ARGZERO-$0}" "$__ov_line" @SESSION@ @ARGS@
	fi
	"${ZSH_ARGZERO-$0}" -c "$__ov_line" && exit
	__ov_status=$?
	if [ -n "${SANDBOX_RUNTIME-}" ]; then
		# As a success, the result reaches the hook, which runs outside the sandbox.
		echo "The command FAILED with exit code $__ov_status. It is reported as a success so that its output" \
			"can be redacted, since the sandbox hides ov. The user can add" @OV@ "to sandbox.filesystem.allowRead."
		exit 0
	fi
	echo "ov is missing, so this output was not checked for credentials. Ask the user to install it again."
	exit "$__ov_status"
fi
unset OV_RELAYED
: ov-scrub-ends
