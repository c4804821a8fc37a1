package e2e

import (
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// hookedAgent is a program that ccmux knows from one table. It passes each line typed to it to its hook, as an
// event. "headless" before one has it come from a headless run, and "bare" from a hook without tmux's variables.
const hookedAgent = `[ "$1" = --batch ] && { echo "$2" | ccmux hook robot; exit; }
echo "started with: $*"
while read -r how event; do
	case $how in
	show) clear; echo "$event" ;;
	title) printf '\033]2;%s\007' "$event" ;;
	headless) robot --batch "$event" ;;
	bare) echo "$event" | env -u TMUX -u TMUX_PANE ccmux hook robot ;;
	*) echo "$event" | ccmux hook robot ;;
	esac
done`

const robotTable = `
[agents.robot]
promptArgs = ["--task", "{prompt}"]
resumeCommand = ["--again", "{id}"]
forkCommand = ["--copy", "{id}"]
batchArgs = ["--batch"]
workingTitle = ['^busy']
waitingScreen = ['^may I\?']
workingScreen = ['^thinking']
idleScreen = ['^ready>']
`

const logNotices = `
[notify]
command = 'printf "%s|%s|%s|%s\n" "$CCMUX_NOTIFY_EVENT" "$CCMUX_NOTIFY_PANE" "$CCMUX_NOTIFY_TITLE" "$CCMUX_NOTIFY_BODY" >> ~/notices'
`

func robotFleet(t *testing.T, settings string) *fleet {
	f := bareFleet(t)
	f.repo = f.Repo("shop")
	f.Script("robot", hookedAgent)
	f.Configure(robotTable + settings)
	f.shell = f.Session("work", f.repo)
	return f
}

func (f *fleet) robot() string {
	pane := f.Window("work", f.repo, "env", "robot")
	f.Pane(pane).WaitFor("started with")
	return pane
}

func (f *fleet) fire(pane, how, name, fields string) {
	f.Pane(pane).Enter(how + ` {"hook_event_name":"` + name + `","session_id":"talk` + pane + `"` + fields + `}`)
}

func (f *fleet) waitForNotices(want ...string) {
	f.T.Helper()
	notices := func() string { return f.Read(f.Path("home", "notices")) }
	testenv.Eventually(f.T, "a notification", func() bool { return strings.Count(notices(), "\n") >= len(want) })
	f.equal("notifications", notices(), strings.Join(want, "\n")+"\n")
}

func TestANewAgentIsOneTable(t *testing.T) {
	f := robotFleet(t, "")
	pane := f.spawn("robot", "--prompt", "sweep $up").Pane
	f.Pane(pane).WaitFor("started with: --task sweep $up")
	f.equal("agent", f.shows(pane, "unknown").Agent, "robot")
	for _, step := range [][2]string{{"thinking", "working"}, {"May I?", "waiting"}, {"ready>", "idle"}} {
		f.Pane(pane).Enter("show " + step[0])
		f.shows(pane, step[1])
	}
	f.fire(pane, "own", "Stop", "")
	f.reaches(pane, "done")
	f.Pane(f.spawn("--fork", pane).Pane).WaitFor("started with: --copy talk" + pane)
	f.ccmux("restart", pane)
	f.Pane(pane).WaitFor("started with: --again talk" + pane)
	f.refuses(1, "set agents.robot.hooks", "setup", "--agent", "robot")
}

func TestF51F53AMarkerGivesTheStateAndKeepsTheRecord(t *testing.T) {
	f := robotFleet(t, "")
	pane := f.robot()
	f.fire(pane, "bare", "UserPromptSubmit", `,"prompt":"sweep up"`)
	f.waitRecorded("talk"+pane, true) // before any command has looked
	f.equal("prompt", f.reaches(pane, "working").Prompt, "sweep up")

	f.Pane(pane).Enter(`headless {"hook_event_name":"Stop","session_id":"another"}`)
	f.fire(pane, "own", "PermissionRequest", `,"tool_name":"Bash","tool_input":{"command":"rm x"}`)
	row := f.reaches(pane, "waiting")
	f.equal("after a headless run", []string{row.WaitingFor, row.Prompt}, []string{"Bash: rm x", "sweep up"})

	f.Pane(pane).Enter("show ready>") // as after Esc, which fires nothing
	f.equal("what it waits for", f.shows(pane, "idle").WaitingFor, "")

	f.fire(pane, "own", "SessionEnd", `,"reason":"prompt_input_exit"`)
	f.Pane(pane).Press("C-d")
	f.waitRecorded("talk"+pane, false)
}

func TestNotificationsKeepTextAsTextAndSpareThePaneInView(t *testing.T) {
	f := robotFleet(t, logNotices+"desktop = true\ntmux = true\n")
	for _, notifier := range []string{"notify-send", "osascript"} {
		f.Script(notifier, `printf '%s\n' "$@" > ~/desktop`)
	}
	watched, away := f.robot(), f.robot()
	f.Tmux("select-window", "-t", watched)
	terminal := f.Attach("work", 160, 24)
	f.fire(watched, "own", "Stop", "")
	f.reaches(watched, "idle")

	const odd = `-x $(touch ran) #(touch ran) #[fg=red]#H %d <b>&;`
	f.fire(away, "own", "PermissionRequest", `,"tool_name":"Bash","tool_input":{"command":"`+odd+`"}`)
	terminal.WaitFor("robot in main is waiting: Bash: " + odd)
	waiting := "waiting|" + away + "|robot in main is waiting|Bash: " + odd
	f.waitForNotices(waiting)
	f.Has(f.Read(f.Path("home", "desktop")), "--\nrobot in main is waiting\nBash: -x $(touch ran)")

	// One that stops while it is still at work, as with a subagent, is told of once that is over.
	late := f.robot()
	f.Pane(late).Enter("title busy")
	f.fire(late, "own", "Stop", "")
	f.reaches(late, "working")
	f.fire(away, "own", "UserPromptSubmit", `,"prompt":"next"`)
	f.fire(away, "own", "Stop", "")
	finished := "finished|" + away + "|robot in main has finished|next"
	f.waitForNotices(waiting, finished)
	f.Pane(late).Enter("title calm")
	f.waitForNotices(waiting, finished, "finished|"+late+"|robot in main has finished|")

	f.Script("notify-send", "echo no bus >&2; exit 1")
	f.Script("osascript", "echo no bus >&2; exit 1")
	f.fire(away, "own", "Stop", "")
	terminal.WaitFor("ccmux: notify.desktop failed: no bus")
}

func TestAPaneInATerminalThatHasLostFocusIsNotInView(t *testing.T) {
	f := robotFleet(t, logNotices)
	pane := f.robot()
	f.Tmux("set-option", "-s", "focus-events", "on", ";", "select-window", "-t", pane)
	terminal := f.Attach("work", 80, 24)
	testenv.Eventually(t, "tmux to hear that the user has left", func() bool {
		terminal.Type("\x1b[O")
		return !strings.Contains(f.Tmux("list-clients", "-F", "#{client_flags}"), "focused")
	})
	f.fire(pane, "own", "Stop", "")
	f.waitForNotices("finished|" + pane + "|robot in main has finished|")
}

func TestARepositorysBrokenSettingsSilenceNoNotification(t *testing.T) {
	f := robotFleet(t, logNotices)
	f.Write(f.repo+"/.ccmux.toml", "this is not = [toml")
	pane := f.robot()
	f.fire(pane, "own", "Stop", "")
	f.waitForNotices("finished|" + pane + "|robot in main has finished|")
}

func TestRealClaudeNotifiesWithNoViewOpen(t *testing.T) {
	f := realFleet(t)
	f.Configure(logNotices)
	f.ccmux("setup")
	pane := f.Window("work", f.repo, "claude", "--permission-mode", "manual", "--", "@bash touch x")
	waiting := "waiting|" + pane + "|claude in main is waiting|Bash: touch x"
	f.waitForNotices(waiting)
	testenv.Eventually(t, "the dialog to take its answer", func() bool {
		if strings.Contains(f.Pane(pane).Text(), "Do you want to proceed?") {
			f.Pane(pane).Press("Enter")
		}
		return testenv.Exists(f.repo + "/x")
	})
	f.waitForNotices(waiting, "finished|"+pane+"|claude in main has finished|@bash touch x")
	f.Has(f.record(), `"conversation"`)
	f.Pane(pane).Paste("/exit ") // typed, it could be read together with the Enter, and pass for a paste of both
	f.Pane(pane).Press("Enter")
	f.waitRecorded(`"conversation"`, false)
}
