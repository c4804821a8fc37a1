# Prints the host's sessions as one line of JSON, again and again until the connection closes.
command -v ccmux >/dev/null || exit 0
while sessions=$(ccmux show --json) || exit; do
	printf '%s' "$sessions" | tr -d '\n' && echo || exit
	sleep 2
done
