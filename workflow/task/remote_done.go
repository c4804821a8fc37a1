package task

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/ssh"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/prune"
)

// CloseRemote plans the end of a remote task, and refuses while that would lose
// work or the host cannot be asked. Unattended means that nobody confirms.
func (s Status) CloseRemote(cfg config.Config, snapshot session.Snapshot, unattended bool) (Closing, error) {
	c := s.Forget(snapshot)
	if s.Remote.Host == "" {
		doubt := fmt.Sprintf("%s never reported the machine %s; remove it yourself if it was made", s.Remote.Provider, s.Remote.Machine)
		if unattended {
			return c, fmt.Errorf("%s is kept: %s, and drop the task with `%s --forget`", s.Name, doubt, s.command("done"))
		}
		c.Confirmation[1] = "  " + doubt
		return c, nil
	}
	p, err := findProvider(cfg, s.Remote.Provider)
	if s.Remote.Made && (err != nil || len(p.Remove) == 0) {
		return c, cmp.Or(err, fmt.Errorf("providers.%s has no remove command; give it one", p.name))
	}
	ignored, err := s.survey(cfg)
	switch {
	case errors.Is(err, ssh.ErrUnreachable) && !unattended && s.unlisted(p): // a list can miss a machine, so the user judges
		c.Confirmation[1] = fmt.Sprintf("  %s no longer lists the machine %s, so there is nothing to remove", p.name, s.Remote.Machine)
		return c, nil
	case errors.Is(err, ssh.ErrUnreachable):
		return c, fmt.Errorf("%s is kept, since its work cannot be checked: %w; if the host has gone for good, `%s --forget` drops the task", s.Name, err, s.command("done"))
	case err != nil:
		return c, fmt.Errorf("%s is kept: %w", s.Name, err)
	case unattended && len(ignored) > 0:
		return c, fmt.Errorf("%s is kept: ignored %s could not be brought back; leave out --force to confirm it", s.Name, text.Some(ignored, 3))
	}
	var goes []string
	if s.Path != "" {
		goes = []string{"  stops its agent on " + s.Remote.Host, "  deletes " + s.Where(), "    which has no uncommitted or unpushed work"}
	}
	if s.Remote.Made {
		goes = append(goes, fmt.Sprintf("  destroys the machine %s at %s, with all else that is on it", s.Remote.Machine, p.name))
	}
	for _, entry := range ignored {
		goes = append(goes, "  deletes ignored "+text.Line(entry)+" FOR GOOD")
	}
	c.Confirmation = append(slices.Replace(c.Confirmation, 1, 2, goes...), "This cannot be undone.")
	c.remove = func() error { return s.removeRemote(cfg, p, ignored) }
	return c, nil
}

// unlisted reports whether the provider says that the task's machine has gone.
func (t Task) unlisted(p provider) bool {
	if !t.Remote.Made {
		return false
	}
	machines, _ := p.machines(t)
	_, listed := machines[t.Remote.Machine]
	return machines != nil && !listed
}

func (t Task) removeRemote(cfg config.Config, p provider, confirmed []string) error {
	unlock, err := store.Lock(t.hostLock())
	if err != nil {
		return err
	}
	defer unlock()
	if now, err := t.reload(); err != nil {
		return err
	} else if now.Path != t.Path {
		return errors.New("it has been set up since you confirmed; look at it again")
	}
	check := func() error {
		ignored, err := t.survey(cfg)
		if added := slices.DeleteFunc(ignored, func(entry string) bool { return slices.Contains(confirmed, entry) }); len(added) > 0 {
			return fmt.Errorf("ignored %s has appeared since you confirmed; look at it again", text.Some(added, 3))
		}
		return err
	}
	if t.Path != "" {
		// Before, so that an agent that has got to work is left to it; and after, since it may write as it ends.
		if err := check(); err != nil {
			return err
		}
		if _, err := t.run(askDeadline, stopScript); err != nil {
			return err
		}
		if err := check(); err != nil {
			return err
		}
	}
	if t.Remote.Made {
		_, err = p.run(t, p.Remove, removeDeadline)
	} else if t.Path != "" {
		_, err = t.run(removeDeadline, removeScript)
	}
	return err
}

// survey fails if the clone holds work that is nowhere else. It lists the ignored files that cannot be built again.
func (t Task) survey(cfg config.Config) (ignored []string, err error) {
	if t.Path == "" { // it never got as far as a clone
		return nil, nil
	}
	start := t.Remote.Start
	if n, err := t.countUnsaved([]string{start}); err != nil || n > 0 {
		start = ""
	}
	lines, err := t.run(askDeadline, surveyScript, "start", start)
	if err != nil {
		return nil, err
	}
	found := map[string][]string{}
	slices.Sort(lines)
	for _, line := range slices.Compact(lines) {
		kind, what, _ := strings.Cut(line, " ")
		found[kind] = append(found[kind], what)
	}
	commits, err := t.countUnsaved(found["commit"])
	switch {
	case err != nil:
		return nil, err
	case len(found["gone"]) > 0 && t.Remote.Made:
		return nil, fmt.Errorf("%s is missing, and may have been moved elsewhere on the machine; put it back, or drop the task with `%s --forget` and remove the machine yourself", t.Where(), t.command("done"))
	case len(found["changed"]) > 0:
		return nil, fmt.Errorf("%s has uncommitted work (%s); commit and push it there, or discard it", t.Where(), text.Some(found["changed"], 3))
	case len(found["stash"]) > 0:
		return nil, fmt.Errorf("%s has stashed work; commit and push it there, or drop it", t.Where())
	case commits > 0:
		return nil, fmt.Errorf("%s has %s; push there, or bring the branch here with `%s`", t.Where(), text.Count(commits, "unpushed commit"),
			text.Quote("git", "fetch", t.Remote.Host+":"+t.Path, t.Branch+":"+t.Branch))
	}
	return slices.DeleteFunc(found["ignored"], func(entry string) bool { return prune.IsDisposable(cfg, entry) }), nil
}

// countUnsaved counts those of the commits that no branch or tag of the repository here holds.
func (t Task) countUnsaved(commits []string) (int, error) {
	if len(commits) == 0 {
		return 0, nil
	}
	answers, err := t.Repo.Git().InputLines(commits).Lines("cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return 0, err
	}
	// Of one that it lacks, git says "ID missing".
	present := slices.DeleteFunc(answers, func(answer string) bool { return strings.Contains(answer, " ") })
	if len(present) == 0 {
		return len(commits), nil
	}
	loose, err := t.Repo.Git().InputLines(present).Lines("rev-list", "--stdin", "--not", "--branches", "--remotes", "--tags")
	return len(commits) - len(present) + len(loose), err
}
