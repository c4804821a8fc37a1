# Prints what deleting the clone would lose, a line each. Given: start, a commit that is safe elsewhere, or nothing.
if [ ! -e "$dir" ]; then
	echo "gone"
	exit
fi
enter
export GIT_OPTIONAL_LOCKS=0

# Status, the stash and the commits that no remote has, for one checkout.
survey() {
	cd "$1" || exit
	at=${1#"$dir"}
	at=${at#/}
	shift
	changes=$(git -c core.quotePath=false status --porcelain -unormal --ignored=matching --ignore-submodules=none) || exit
	printf '%s\n' "$changes" | while IFS= read -r line; do
		case $line in
		'') ;;
		'!! '*) printf 'ignored %s\n' "${at:+$at/}${line#???}" ;;
		*) printf 'changed %s\n' "${at:+$at/}${line#???}" ;;
		esac
	done
	# assume-unchanged and skip-worktree hide an edit from status.
	git -c core.quotePath=false ls-files -v | sed -n 's/^[a-zS] //p' | while IFS= read -r file; do
		if [ -f "$file" ] && [ "$(git hash-object -- "$file")" != "$(git rev-parse ":0:$file")" ]; then
			printf 'changed %s\n' "${at:+$at/}$file"
		fi
	done
	git stash list --format='stash %H' || exit
	commits=$(git rev-list --ignore-missing "$@") || exit
	[ -z "$commits" ] || printf '%s\n' "$commits" | sed 's/^/commit /'
}

survey "$dir" --exclude=refs/stash --exclude='refs/ccmux/*' --all --not --remotes ${start:+"$start"}
# Submodules, worktrees and clones inside it, and its worktrees elsewhere.
others=$(find "$dir" -name .git -prune -print) || exit
{
	printf '%s\n' "$others" | sed 's|/\.git$||'
	git worktree list --porcelain | sed -n 's/^worktree //p'
} | sort -u | while IFS= read -r other; do
	if [ "$other" != "$dir" ] && [ "$(git -C "$other" rev-parse --show-toplevel 2>/dev/null)" = "$other" ]; then
		survey "$other" HEAD --branches --not --remotes ${start:+"$start"}
	fi
done
