#!/bin/sh
# The tmux plugin: binds ccmux's keys at once, then finds or builds the binary
# in the background. tmux runs it again on every reload.
#
# The bindings read two options when a key is pressed: @ccmux-bin, the binary,
# and @ccmux-notice, a line to show while that is missing or out of date.

plugin=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
built=$plugin/bin/ccmux
link=$HOME/.local/bin/ccmux
log=${XDG_STATE_HOME:-$HOME/.local/state}/ccmux/build.log
# tmux may have been started with a bare PATH.
PATH=$PATH:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin:/usr/local/go/bin:$HOME/go/bin

# @ccmux-key-NAME, its default, how it runs, and ccmux's arguments. `ccmux doctor` reads this too.
keys='worktrees      W   popup picker --view worktrees
picker         A   popup picker
sidebar        S   quiet sidebar --toggle
next           N   quiet switch --next
review         R   quiet review --branch
review-working off quiet review
editor         e   quiet edit --terminal
visual-editor  off quiet edit --visual'

# action prints the tmux command for a key. A popup has no TMUX_PANE and does
# not expand formats in its command, so run-shell fills in who pressed the key.
action() {
	ccmux="#{q:@ccmux-bin} $2 --client #{q:client_name} --pane #{q:pane_id}"
	if [ "$1" = popup ]; then
		width='#{?@ccmux-popup-width,#{@ccmux-popup-width},#{?#{e|<:#{client_width},110},100%,90%}}'
		height='#{?@ccmux-popup-height,#{@ccmux-popup-height},#{?#{e|<:#{client_height},32},100%,85%}}'
		echo "run-shell -C 'display-popup -EE -w \"$width\" -h \"$height\" -d \"##{pane_current_path}\" $ccmux'"
	else
		# Output or a failure would put the user's pane in view mode.
		echo "run-shell -b '$ccmux >/dev/null 2>&1 || true'"
	fi
}

# binding prints the line of tmux configuration for a key.
binding() {
	printf '%s\n' "bind-key -N 'ccmux $3' -- $1 {" \
		"if -F '#{@ccmux-notice}' { display-message -d 5000 'ccmux: #{@ccmux-notice}' }" \
		"if -F '#{@ccmux-bin}' { $(action "$2" "$3") }" "}"
}

# bindings prints the whole configuration. tmux lists keys and options quoted
# for its own parser, so they go back to it as they came.
bindings() {
	listed=$(tmux list-keys -T prefix \; show-options -g | sed 's/^bind-key *\(-r\)* *-T prefix */key /')
	printf '%s\n' "$listed" | sed -n 's/^key \([^ ]*\) .*@ccmux-bin.*/unbind-key -- \1/p'
	# A default gives way to the user's own keys, and to those chosen for ccmux's other actions.
	taken=" $(printf '%s\n' "$listed" | sed -n '/@ccmux-bin/d; s/^key \([^ ]*\) .*/\1/p; s/^@ccmux-key-[^ ]* //p' | tr '\n' ' ')"
	printf '%s\n' "$keys" | while read -r name key how arguments; do
		case $listed in
		*"@ccmux-key-$name "*) key=$(printf '%s\n' "$listed" | sed -n "s/^@ccmux-key-$name //p") ;;
		*) case $taken in *" $key "*) key=off ;; esac ;;
		esac
		case $key in off | none | "''" | '') ;; *) binding "$key" "$how" "$arguments" ;; esac
	done
	# A shell that lingered in a worktree would block its removal.
	look='cd / && #{q:@ccmux-bin} looked >/dev/null 2>&1 || true'
	# With no view open, only tmux knows when a result is looked at or an agent's pane is closed.
	for hook in client-attached client-detached client-session-changed session-window-changed window-pane-changed \
		window-unlinked after-kill-pane pane-exited; do
		echo "set-hook -g ${hook}[76] { if -F '#{@ccmux-bin}' { run-shell -b '$look' } }"
	done
	# An agent that starts or ends in a shell shows only in its pane's command and title, a moment early.
	occupant='#{pane_current_command}#{?pane_title,+,}'
	for hook in pane-title-changed window-renamed; do
		echo "set-hook -g ${hook}[76] { if -F '#{&&:#{@ccmux-bin},#{!=:$occupant,#{@ccmux-occupant}}}' {" \
			"set-option -pF @ccmux-occupant '$occupant' ; run-shell -b -d 2 '$look' } }"
	done
}

bind_keys() {
	if [ -x "$built" ]; then
		set -- @ccmux-bin "$built"
	else
		set -- @ccmux-notice 'starting; try again in a moment'
	fi
	bindings | tmux set-option -g "$@" \; set-option -g @ccmux-keys "$keys" \; source-file -
}

notice() { tmux set-option -g @ccmux-notice "$1"; }

use() { tmux set-option -g @ccmux-bin "$1" \; set-option -gu @ccmux-notice; }

# A release archive has a binary and no source.
up_to_date() {
	[ -x "$built" ] || return 1
	[ -f "$plugin/go.mod" ] && commit=$(git -C "$plugin" rev-parse --short=12 HEAD) || return 0
	"$built" --version | grep -q "$commit"
}

# Reloads and other tmux servers take turns. The lock names its owner, so that a dead one is noticed.
lock() {
	mkdir -p "$plugin/bin" && [ -w "$plugin/bin" ] || return 1
	until ln -s $$ "$plugin/bin/lock"; do
		if kill -0 "$(readlink "$plugin/bin/lock")"; then sleep 1; else rm -f "$plugin/bin/lock"; fi
	done
	trap 'rm -f "$plugin/bin/lock"' EXIT
}

build() {
	if ! command -v go; then
		notice 'Go is needed to build it: install Go, or put a ccmux binary on PATH, then reload tmux'
		return 1
	fi
	notice 'building; try again in a minute'
	mkdir -p "$(dirname "$log")"
	lock 2>"$log" && { up_to_date || "$plugin/scripts/build" >"$log" 2>&1; } && return
	notice "the build failed; see $log"
	return 1
}

link_into_path() {
	if [ "$(tmux show-option -gqv @ccmux-link)" = off ]; then
		[ "$(readlink "$link")" = "$built" ] && rm "$link"
	elif [ ! -e "$link" ] && [ ! -L "$link" ]; then
		mkdir -p "$(dirname "$link")" && ln -s "$built" "$link"
	fi
}

prepare() {
	if [ ! -x "$built" ] && installed=$(command -v ccmux) && [ -x "$installed" ]; then
		use "$installed"
	elif up_to_date || build; then
		link_into_path
		use "$built"
	fi
}

if [ "$1" = prepare ]; then
	prepare
else
	bind_keys
	"$plugin/ccmux.tmux" prepare </dev/null >/dev/null 2>&1 &
fi
exit 0
