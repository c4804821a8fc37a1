package main

import (
	"os/exec"

	"github.com/spf13/cobra"

	"ccmux/internal/text"
	"ccmux/workflow/focus"
)

func focusInstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "install",
		Short:   "Add the skill, the /focus: commands and the hooks to Claude Code",
		Example: "  ccmux focus install",
		RunE: func(*cobra.Command, []string) error {
			paths, err := focus.Install()
			if err != nil {
				return err
			}
			sayPaths("Focus is installed, in:", paths)
			sayf("Start Claude Code in a project and ask it to use Focus. The hooks are silent\nuntil the project has a .focus/ folder.")
			if _, err := exec.LookPath("ccmux"); err != nil {
				notef("The skill runs `ccmux`, which is not on PATH; add it there.")
			}
			return nil
		},
	}
}

func focusUninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "uninstall",
		Short:   "Take back what install added; projects keep their .focus/",
		Example: "  ccmux focus uninstall",
		RunE: func(*cobra.Command, []string) error {
			changed, kept, err := focus.Uninstall()
			sayPaths("Focus is removed from:", changed)
			sayPaths("Kept, since they are not as ccmux wrote them:", kept)
			if err == nil && len(changed) == 0 {
				sayf("Focus is not installed.")
			}
			return err
		},
	}
}

func sayPaths(title string, paths []string) {
	if len(paths) > 0 {
		sayf("%s", title)
	}
	for _, path := range paths {
		sayf("  %s", text.Tilde(path))
	}
}
