package main

import (
	"os"
	"path/filepath"

	"ccmux/internal/testenv"
	"ccmux/internal/text"
)

// headless answers flow's commit job and Focus's evaluator. It approves anything, so the Verify commands decide.
const headless = `case " $* " in *" --output-format stream-json "*) ;; *) exec "$interactive" "$@" ;; esac
prompt=$(cat)
sleep 1
case $prompt in
*"Focus evaluator"*)
	reply=$(printf '%s\n' "$prompt" | grep -oE '(Task |REQ-)[0-9]+' | sort -u |
		while read -r id; do printf '%s: exists=yes substantive=yes wired=yes - scripted\\n' "$id"; done)
	reply="$reply$(printf '%s\n' "$prompt" | sed -n 's/^\(VERDICT[^:]*\): <PASS.*/\1/p'): PASS" ;;
*)
	reply='A scripted agent resolves no conflict.'
	if ! git rev-parse -q --verify MERGE_HEAD >/dev/null; then
		git commit -q --amend -m "feat: work on $(git show --name-only --format= | head -n 1)"
		reply='Reworded.'
	fi ;;
esac
printf '{"type":"result","result":"%s"}\n' "$reply"`

// installAgent puts a claude on PATH that is the scripted agent in a pane, and also does headless jobs.
func installAgent(w *testenv.World) {
	w.ScriptedAgent("claude")
	interactive := w.Path("agent", "claude")
	w.Must(os.Mkdir(filepath.Dir(interactive), 0o755))
	w.Must(os.Rename(filepath.Join(w.BinDir, "claude"), interactive))
	w.Script("claude", "interactive="+text.Quote(interactive)+"\n"+headless)
}
