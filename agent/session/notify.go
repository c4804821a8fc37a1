package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

const (
	longestBody    = 300
	notifyPatience = 30 * time.Second
)

// wanted reports whether the settings ask to hear of a session that comes to a state.
func wanted(settings config.Notify, state agent.State) bool {
	return settings.Enabled() && (state == agent.Waiting && settings.Waiting || state == agent.Idle && settings.Finished)
}

// Announce tells the user of a session that waits or has finished, if they have asked for that and are not looking at it.
func Announce(settings config.Notify, s Session) error {
	if !wanted(settings, s.State) {
		return nil
	}
	clients, err := tmuxctl.Clients()
	if err != nil || slices.ContainsFunc(clients, func(c tmuxctl.Client) bool { return c.Pane == s.Pane.ID && c.Focused }) {
		return err
	}
	event, verb := "finished", "has finished"
	if s.State == agent.Waiting {
		event, verb = "waiting", "is waiting"
	}
	title := fmt.Sprintf("%s in %s %s", s.Agent.Name, text.Line(s.Name()), verb)
	body := text.Clip(text.Line(s.Detail()), longestBody)
	tell := func(message string) {
		for _, client := range clients {
			_ = tmuxctl.Caller{Client: client.Name}.Tell(message) // it may have just detached
		}
	}
	if settings.Tmux {
		tell(strings.TrimSuffix(title+": "+body, ": "))
	}
	if settings.Desktop {
		err = runNotifier("notify.desktop", nil, desktopArgv(runtime.GOOS, title, body)...)
	}
	if settings.Command != "" {
		err = errors.Join(err, runNotifier("notify.command", []string{
			"CCMUX_NOTIFY_EVENT=" + event, "CCMUX_NOTIFY_TITLE=" + title, "CCMUX_NOTIFY_BODY=" + body, "CCMUX_NOTIFY_AGENT=" + s.Agent.Name,
			"CCMUX_NOTIFY_SESSION=" + s.ID, "CCMUX_NOTIFY_PANE=" + s.Pane.ID, "CCMUX_NOTIFY_CWD=" + s.Cwd,
		}, "/bin/sh", "-c", settings.Command))
	}
	if err != nil {
		tell("ccmux: " + text.Line(err.Error())) // a hook has no other way to be heard
	}
	return err
}

// DesktopNotifier is the program that notify.desktop needs on this system.
func DesktopNotifier() string { return desktopArgv(runtime.GOOS, "", "")[0] }

func desktopArgv(system, title, body string) []string {
	if system == "darwin" {
		return []string{"osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", "--", title, body}
	}
	// notify-send reads backslash escapes in the body, and the server then reads markup.
	body = strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	return []string{"notify-send", "--app-name=ccmux", "--", title, body}
}

func runNotifier(setting string, env []string, argv ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), notifyPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env, cmd.WaitDelay = append(agent.WithoutIdentity(os.Environ()), env...), time.Second
	if said, err := cmd.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%s failed: %s; correct it or turn it off in the settings", setting, cmp.Or(text.Clip(text.Line(string(said)), longestBody), err.Error()))
	}
	return nil
}
