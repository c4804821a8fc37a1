package main

import (
	"os/exec"
	"strings"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/text"
)

// checkHooks asks for hooks only where notifications depend on them.
func checkHooks() (findings []finding) {
	here, _ := optionalCheckout()
	cfg, err := config.Load(here.Repo)
	if err != nil { // checkSettings reports it
		return nil
	}
	var working, lacking []string
	for _, a := range agent.All(cfg).WithOwnHooks() {
		switch status, err := a.HookStatus(); {
		case err != nil:
			findings = append(findings, adviceFrom("hooks", err))
		case status == agent.Installed:
			working = append(working, a.Name)
		case status == agent.Outdated:
			findings = append(findings, finding{advice, "hooks", "those of " + a.Name + " are out of date", "run `ccmux setup --agent " + a.Name + "`"})
		case status == agent.TurnedOff:
			findings = append(findings, finding{advice, "hooks", a.Name + " is set to run no hooks", "remove " + a.HookSwitch() + " from " + text.Tilde(a.HookPath())})
		case a.Present():
			lacking = append(lacking, a.Name)
		}
	}
	if len(working) > 0 {
		findings = append(findings, finef("hooks", "%s", strings.Join(working, ", ")))
	}
	switch {
	case !cfg.Notify.Enabled():
	case len(findings) == 0:
		findings = append(findings, finding{broken, "notify", "notifications are on, but no hooks are installed", "run `ccmux setup`"})
	case len(lacking) > 0:
		findings = append(findings, finding{advice, "notify", "no hooks send those of " + strings.Join(lacking, ", "), "run `ccmux setup`"})
	}
	if _, err := exec.LookPath(session.DesktopNotifier()); err != nil && cfg.Notify.Desktop {
		findings = append(findings, finding{broken, "notify", session.DesktopNotifier() + " is not on PATH", "install it, or turn notify.desktop off"})
	}
	return findings
}
