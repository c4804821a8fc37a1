# Makes an empty repository for the task and prints its path. Given: wanted, made.
for program in git tmux; do
	command -v "$program" >/dev/null || fail "$program is not installed; a remote task needs git and tmux"
done
cd || exit
case $wanted in /*) ;; *) wanted=$PWD/$wanted ;; esac
dir=$wanted n=1
mkdir -p "$(dirname "$dir")" || exit
# A provider may have cloned the repository as it made the machine.
until is_ours "$dir" || { [ "$made" = true ] && [ -d "$dir/.git" ]; } || mkdir "$dir" 2>/dev/null; do
	[ -e "$dir" ] || [ -L "$dir" ] || fail "$dir cannot be made"
	n=$((n + 1))
	dir=$wanted-$n
done
cd "$dir" && git init --quiet >/dev/null && echo "$id" >.git/ccmux-task && pwd -P
