# Runs in the pane on the host. Given: dir, agent, transcripts, and the functions begin and resume.
cd "$dir" || exit
PATH=$PATH:$HOME/.local/bin
trap : INT QUIT

# The newest conversation that was held in a terminal, or nothing. One from before
# the task is that of an earlier task in this directory, unless it has the task's id.
latest() (
	[ -n "$transcripts" ] && cd "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/projects/$transcripts" 2>/dev/null || exit 0
	# shellcheck disable=SC2012 # the names are uuids
	ls -t -- *.jsonl 2>/dev/null | while read -r file; do
		[ "$file" = "$CF_SESSION_ID.jsonl" ] || [ -n "$(find "./$file" -newer "$dir/.git/ccmux-task")" ] || continue
		if ! head -n 20 "$file" | grep -q '"promptSource":"sdk"'; then
			echo "${file%.jsonl}"
			break
		fi
	done
)

conversation=$(latest)
if ! command -v "$agent" >/dev/null; then
	echo "ccmux: $agent is not installed on this host; install it here, and then resume the task"
elif [ -n "$conversation" ]; then
	resume "$conversation"
else
	begin
fi
tmux set-option -p -u -t "$TMUX_PANE" @ccmux-agent
exec "${SHELL:-/bin/sh}"
