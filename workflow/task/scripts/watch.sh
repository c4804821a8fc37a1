# Prints the host's sessions as one line of JSON, or "none" without ccmux, again and again until the connection closes.
while :; do
	sessions=none
	if command -v ccmux >/dev/null; then
		sessions=$(ccmux show --json) || exit
	fi
	printf '%s' "$sessions" | tr -d '\n' && echo || exit
	sleep 2
	hash -r
done
