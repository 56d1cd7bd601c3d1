# ov: a failed command gets no PostToolUse hook, so its output is redacted here.
if [ -z "${__ov_armed-}" ]; then
	__ov_armed=1
	__ov_scrub() {
		if [ "$1" != 0 ] && [ -x @OV@ ]; then
			printf '%s\n%s' @SESSION@ "$__ov_line" | @OV@ @ARGS@ 2>/dev/null || :
		fi
	}
	__ov_line=${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}
	case ${ZSH_VERSION:+zsh}:$__ov_line in
	*": ov-scrub""-ends"*)
		# This script is part of the command line, so the rest of that can run in
		# a subshell, where neither its own EXIT trap nor exec skips the check.
		__ov_line=${__ov_line#*": ov-scrub""-ends"}
		(eval ":$__ov_line")
		__ov_status=$?
		__ov_scrub "$__ov_status"
		exit "$__ov_status"
		;;
	# It was sourced instead, and must share the shell's exit with the command's own trap.
	zsh:*)
		__ov_exit() { [ "$ZSH_SUBSHELL" != 0 ] || __ov_scrub 1; }
		eval 'zshexit_functions+=(__ov_exit)'
		# set -e skips that hook, and with no trap at all zsh becomes its last command.
		trap '[[ ! -o errexit ]] || __ov_exit' ZERR
		;;
	*)
		__ov_exit() {
			__ov_status=$?
			eval 'exit() { __ov_scrub 1; builtin exit "$@"; }'
			(builtin exit "$__ov_status") && :
			eval "${__ov_own-}" || :
			__ov_scrub "$__ov_status"
		}
		trap __ov_exit EXIT
		eval 'trap() {
			case ${2-} in
			RETURN) builtin trap "[ \"\${FUNCNAME-}\" = trap ] || eval $(printf %q "${1#-}")" RETURN; return ;;
			esac
			builtin trap "$@" || return
			eval "set -- $(builtin trap -p EXIT)"
			[ "$BASH_SUBSHELL" != 0 ] || [ "${3-}" = __ov_exit ] || { __ov_own=${3-}; builtin trap __ov_exit EXIT; }
		}'
		;;
	esac
fi
: ov-scrub-ends
