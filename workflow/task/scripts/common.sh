# Comes before each script. Given: id, dir, session.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE CDPATH TMUX

fail() {
	printf '%s\n' "$*" >&2
	exit 1
}

# Nothing is started in a directory, or deleted with it, unless it bears the task's mark.
is_ours() { [ "$(cat "$1/.git/ccmux-task" 2>/dev/null)" = "$id" ]; }

enter() {
	is_ours "$dir" || fail "$dir is not this task's clone any more"
	cd "$dir" || exit
}
