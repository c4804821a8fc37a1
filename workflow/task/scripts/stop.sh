# Ends the task's tmux session, and returns once its agent can write no more.
panes=$(tmux list-panes -s -t "=$session:" -F '#{pane_pid}' 2>/dev/null) || exit 0
family=$(ps -A -o pid= -o ppid= | awk -v panes="$(printf '%s' "$panes" | tr '\n' ' ')" '
	{ parent[$1] = $2 }
	END {
		for (pid in parent)
			for (up = pid; up > 1; up = parent[up])
				if (index(" " panes " ", " " up " ")) { print pid; break }
	}')
alive() { for pid in $family; do ps -o stat= -p "$pid" | grep -qv Z && echo "$pid"; done; }
tmux kill-session -t "=$session:" || exit
for signal in TERM 0 0 0 KILL; do
	left=$(alive)
	[ -n "$left" ] || break
	for pid in $left; do kill -s "$signal" "$pid" 2>/dev/null; done
	sleep 1
done
exit 0
