package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/panels/ui"
	"ccmux/picker"
	"ccmux/tmuxctl"
)

func init() { commands = append(commands, sidebarCommand) }

const narrowestSidebar, widestSidebar = 10, 200

func sidebarCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sidebar",
		Short: "Keep the sessions in view at the side of every window",
		Long: "Keep the sessions in view at the side of every window, new ones too.\n\n" +
			"--toggle opens or closes the sidebar. --width or --position alone opens it, or changes the one\n" +
			"that is open. With no flag, it draws in this pane only.",
		Example: "  ccmux sidebar --toggle\n  ccmux sidebar --width 40 --position right",
	}
	flags := cmd.Flags()
	toggle := flags.Bool("toggle", false, "open it in every window, or close it")
	flags.Int("width", 0, "make it `N` columns wide (default: the setting sidebar.width)")
	flags.String("position", "", "put it at the `left|right` (default: the setting sidebar.position)")
	_ = cmd.RegisterFlagCompletionFunc("position", completeWords("left", "right"))
	rail := flags.Bool("rail", false, "be the sidebar of this window")
	tend := flags.Bool("tend", false, "bring every window's sidebar into line")
	_ = flags.MarkHidden("rail")
	_ = flags.MarkHidden("tend")
	cmd.RunE = func(*cobra.Command, []string) error {
		switch {
		case *tend:
			widenPath()
			return tmuxctl.TendSidebars()
		case *rail:
			widenPath()
			return drawSidebar(true)
		case *toggle, flags.Changed("width"), flags.Changed("position"):
			return placeSidebar(cmd, *toggle)
		case !isTerminal(os.Stdin) || !isTerminal(os.Stdout):
			return errors.New("drawing the sidebar here needs a terminal; `ccmux sidebar --toggle` opens it in every window")
		case !tmuxctl.Inside():
			return placeSidebar(cmd, false)
		}
		return drawSidebar(false)
	}
	return cmd
}

func drawSidebar(rail bool) error {
	host, err := newHost()
	if host == nil {
		return err
	}
	host.Sidebar, host.Persistent = true, true
	host.Fail(err) // a pane that closed at once could not say what is wrong with the settings
	picker.Install(host)
	if rail {
		return host.RunRail()
	}
	return picker.Run(host, ui.SessionsView)
}

func placeSidebar(cmd *cobra.Command, toggle bool) error {
	current, on, closedHere, unreachable := tmuxctl.CurrentSidebar(caller().Pane)
	if toggle && on && !closedHere {
		return tmuxctl.CloseSidebars()
	}
	sidebar, err := chooseSidebar(cmd, current, on)
	switch {
	case err != nil:
		return err
	case !tmuxctl.Inside() && isTerminal(os.Stdin) && isTerminal(os.Stdout):
		return sidebar.Enter(workDir())
	case errors.Is(unreachable, tmuxctl.ErrNoServer):
		return fmt.Errorf("%w; start tmux, or run this in a terminal", unreachable)
	}
	if err := sidebar.Open(); err != nil {
		return err
	}
	if pane, _ := tmuxctl.FindPane(caller().Pane); pane.Zoomed && fromKey() {
		return caller().Tell("ccmux: the sidebar is open, behind the zoomed pane")
	}
	return nil
}

// chooseSidebar lays the flags over the sidebar that is open, or else over the settings.
func chooseSidebar(cmd *cobra.Command, s tmuxctl.Sidebar, on bool) (tmuxctl.Sidebar, error) {
	cfg, err := settings()
	if err != nil {
		return s, err
	}
	if !on {
		s.Width, s.Right = cfg.Sidebar.Width, cfg.Sidebar.Position == "right"
	}
	flags, refuse, source := cmd.Flags(), fmt.Errorf, "sidebar.width"
	if flags.Changed("width") {
		s.Width, _ = flags.GetInt("width")
		refuse, source = usagef, "--width"
	}
	if s.Width < narrowestSidebar || s.Width > widestSidebar {
		return s, refuse("%s takes %d to %d columns, not %d", source, narrowestSidebar, widestSidebar, s.Width)
	}
	if position, _ := flags.GetString("position"); flags.Changed("position") {
		if s.Right = strings.EqualFold(position, "right"); !s.Right && !strings.EqualFold(position, "left") {
			return s, usagef("--position takes left or right, not %q", position)
		}
	}
	s.Program, err = os.Executable()
	return s, err
}
