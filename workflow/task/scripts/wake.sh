# Starts the agent inside tmux, or prints "running". Given: launcher, which if empty is the one from last time.
enter
file=$dir/.git/ccmux-agent
[ -z "$launcher" ] || { printf '%s\n' "$launcher" >"$file.new" && mv "$file.new" "$file"; } || exit
if tmux list-panes -s -t "=$session:" -F '#{?pane_dead,,#{@ccmux-agent}}' 2>/dev/null | grep -q .; then
	echo running
	exit
fi
# A login shell, since the agent's PATH and its own credentials are in the user's profile there.
# shellcheck disable=SC2016 # that shell expands it
set -- -e "CCMUX_LAUNCHER=$file" "${SHELL:-/bin/sh}" -l -c 'exec sh "$CCMUX_LAUNCHER"' \; set-option -p -t "=$session:" @ccmux-agent 1
# A forwarded ssh agent lasts as long as one connection. Each link points this name at its own.
[ -z "$SSH_AUTH_SOCK" ] || set -- -e "SSH_AUTH_SOCK=$dir/.git/ccmux-ssh" "$@"
if tmux has-session -t "=$session:" 2>/dev/null; then
	tmux new-window -t "=$session:" "$@"
else
	tmux new-session -d -s "$session" "$@" \; set-option -t "=$session:" status off
fi
