# Deletes the clone, and then the folders above it that are left empty.
[ -e "$dir" ] || exit 0
enter
cd / || exit
chmod -R u+w "$dir" 2>/dev/null
# Aside first, so that a deletion that is cut short leaves no half clone to be taken for uncommitted work.
mv "$dir" "$dir.ccmux-trash-$$" && rm -rf "$dir.ccmux-trash-$$" || exit
home=$(cd && pwd -P)
while dir=$(dirname "$dir"); do
	case $dir in "$home"/?*) rmdir "$dir" 2>/dev/null || break ;; *) break ;; esac
done
exit 0
