package tmuxctl

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"ccmux/internal/store"
)

const (
	// sidebarOption holds the Sidebar while it is on.
	sidebarOption = "@ccmux-sidebar"
	inViewOption  = "@ccmux-sidebar-in-view"
	seenOption    = "@ccmux-sidebar-seen"
	layoutHook    = "window-layout-changed[77]"
	railFlag      = "--rail"
	// A sidebar is known by what its pane was started with: a title or a name can come back on a plain shell.
	sidebarFormat = "#{m:* sidebar " + railFlag + ",#{pane_start_command}}"
	// WakeSignal tells a sidebar to see whether it is in view. It does nothing to any other program.
	WakeSignal = syscall.SIGCONT
)

// A fixed index leaves the user's own hooks alone, and cannot be added twice.
var sidebarHooks = []string{"window-linked[77]", layoutHook, "session-window-changed[77]", "client-session-changed[77]", "pane-died[77]"}

// Sidebar is the pane that every window gets.
type Sidebar struct {
	Width int
	Right bool
	// Program is the path of ccmux.
	Program string
}

func (s Sidebar) String() string { return fmt.Sprintf("%d %t %x", s.Width, s.Right, s.Program) }

func parseSidebar(setting string) (s Sidebar, on bool) {
	_, err := fmt.Sscanf(setting, "%d %t %x", &s.Width, &s.Right, &s.Program)
	return s, err == nil
}

// shellCommand runs `ccmux sidebar` in silence, since output or a failure would put the user's pane in view mode.
// Its shell leaves the directory, or it could block the removal of a worktree.
func (s Sidebar) shellCommand(flags string) string {
	return hookStart + literal(quoted(s.Program)) + " sidebar " + flags + hookEnd
}

// The hooks in ccmux.tmux start and end the same way.
const hookStart, hookEnd = "cd / && ", " >/dev/null 2>&1 || true"

// IsHookScript reports whether a shell's script is that of one of ccmux's tmux hooks.
func IsHookScript(script string) bool {
	return strings.HasPrefix(script, hookStart) && strings.HasSuffix(script, hookEnd)
}

func (s Sidebar) hooks() []command {
	var set []command
	for _, hook := range sidebarHooks {
		action := "run-shell -b " + quoted(s.shellCommand("--tend"))
		// While a terminal is too small for a window's panes, tmux reports a change after every command, ours included.
		if hook == layoutHook {
			const layouts = "#{S:#{W:#{=4:window_layout}#{window_zoomed_flag}}}"
			action = "if-shell -F '#{!=:" + layouts + ",#{" + seenOption + "}}' " + quoted("set-option -gF "+seenOption+" '"+layouts+"' ; "+action)
		}
		set = append(set, command{"set-hook", "-g", hook, action})
	}
	return set
}

// CurrentSidebar is the sidebar that is on, if one is. closedHere means that the user has closed it in the pane's window.
func CurrentSidebar(pane string) (s Sidebar, on, closedHere bool, err error) {
	out, err := run(append(command{"display-message", "-p"}.withFlag("-t", pane), "#{"+sidebarOption+"}|#{"+layoutsOption+"}"))
	setting, record, _ := strings.Cut(strings.TrimSpace(out), "|")
	s, on = parseSidebar(setting)
	return s, on, record == dismissed, err
}

// Open gives every window the sidebar, now and from now on.
func (s Sidebar) Open() error {
	return withSidebarLock(func() error {
		if _, err := run(command{"set-option", "-g", sidebarOption, s.String()}); err != nil {
			return err
		}
		failure := settle(func(w window) []command {
			if w[0].record == dismissed {
				return w.close("")
			}
			return w.tend(s)
		})
		// Only now, or each window would have set them off.
		return errors.Join(failure, tendAll())
	})
}

// Enter is Open for a terminal outside tmux, which becomes a client as in EnterWithPopup.
func (s Sidebar) Enter(dir string) error {
	position := map[bool]string{false: "left", true: "right"}[s.Right]
	return enterWith(dir, command{"run-shell", "-b", s.shellCommand("--width " + strconv.Itoa(s.Width) + " --position " + position)})
}

// CloseSidebars takes the sidebar out of every window, and gives each its layout back.
func CloseSidebars() error {
	return withSidebarLock(func() error {
		unset := []command{{"set-option", "-gu", sidebarOption}, {"set-option", "-gu", seenOption}}
		for _, hook := range sidebarHooks {
			unset = append(unset, command{"set-hook", "-gu", hook})
		}
		if _, err := run(unset...); err != nil {
			return err
		}
		return settle(func(w window) []command {
			if w.sidebar().ID == "" && w[0].record == "" {
				return nil
			}
			return w.close("")
		})
	})
}

// TendSidebars puts right whatever has changed, and signals the sidebars that are in view or have just left it.
// tmux's hooks start it, and so do the sidebars, since a user's configuration can clear a hook.
// It must not run in a sidebar's own process, which could be closed while others count on its turn.
func TendSidebars() error {
	// One call that is still waiting its turn will see all that this one would.
	dequeue, err := store.TryLock(sidebarLock() + ".next")
	if dequeue == nil {
		return err
	}
	defer dequeue()
	return withSidebarLock(func() error {
		dequeue()
		return tendAll()
	})
}

func tendAll() error {
	setting, err := Option(sidebarOption)
	s, on := parseSidebar(setting)
	if !on {
		return err
	}
	if _, err := run(s.hooks()...); err != nil {
		return err
	}
	return settle(func(w window) []command { return append(w.signal(), w.tend(s)...) })
}

func (w window) signal() []command {
	sidebar := w.sidebar()
	if sidebar.PID == 0 || sidebar.Dead {
		return nil
	}
	inView := sidebar.seenBeside(w.active().Pane)
	if inView || sidebar.wasInView {
		_ = syscall.Kill(sidebar.PID, WakeSignal) // it may have just ended
	}
	if inView == sidebar.wasInView {
		return nil
	}
	return []command{setPane(sidebar.ID, inViewOption, strconv.FormatBool(inView))}
}

// settle applies a rule to every window until it has nothing left to do. Any later change brings a hook.
func settle(rule func(window) []command) (failures error) {
	const rounds = 4
	for range rounds {
		all, err := windows()
		if err != nil {
			return err
		}
		settled := true
		failures = nil // a window that closes meanwhile fails once
		for _, w := range all {
			if steps := rule(w); len(steps) > 0 {
				settled, failures = false, errors.Join(failures, w.apply(steps))
			}
		}
		if settled {
			break
		}
	}
	return failures
}

func sidebarLock() string {
	return filepath.Join(store.UserDir(), "sidebar", SocketKey()+".lock")
}

func withSidebarLock(change func() error) error {
	unlock, err := store.Lock(sidebarLock())
	if err != nil {
		return err
	}
	defer unlock()
	return change()
}

func (p Pane) seenBeside(active Pane) bool {
	return active.Watched && active.WindowID == p.WindowID && (!p.Zoomed || active.ID == p.ID)
}

// InView reports whether some client shows the pane.
func (p Pane) InView(all []Pane) bool { return slices.ContainsFunc(all, p.seenBeside) }
