# Fetches the remotes, and names each that it could not. Given: origin, upstream, name, email.
enter
export GIT_TERMINAL_PROMPT=0
fetch() {
	[ -n "$2" ] || return 0
	git config "remote.$1.url" >/dev/null || git remote add -- "$1" "$2" || exit
	git fetch --quiet "$1" >/dev/null 2>&1 || echo "$1"
}
fetch origin "$origin"
fetch upstream "$upstream"
git config user.name >/dev/null || [ -z "$name" ] || git config user.name "$name"
git config user.email >/dev/null || [ -z "$email" ] || git config user.email "$email"
git config push.autoSetupRemote true
