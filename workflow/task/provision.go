package task

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"ccmux/internal/config"
	"ccmux/internal/ssh"
)

var errNotMade = errors.New("the machine was not made")

// provision makes the machine and the clone. Each step is recorded, and can be taken again after a failure.
func (t *Task) provision(cfg config.Config, fresh bool, progress func(string)) (notes []string, err error) {
	p, err := findProvider(cfg, t.Remote.Provider)
	if err != nil {
		return nil, err
	}
	if t.Remote.Host == "" {
		progress(fmt.Sprintf("Making the machine %s with %s", t.Remote.Machine, p.name))
		if err := t.makeMachine(p, fresh); err != nil {
			return nil, err
		}
	}
	progress("Cloning on " + t.Remote.Host)
	if err := t.reserve(p); err != nil {
		return nil, err
	}
	return t.clone()
}

func (t *Task) makeMachine(p provider, fresh bool) (err error) {
	var listed map[string]string
	if !fresh { // an earlier try may have got as far as making it
		if listed, err = p.machines(*t); err != nil {
			return err
		}
	}
	var created []byte
	if _, exists := listed[t.Remote.Machine]; !exists {
		if created, err = p.run(*t, p.Create, createDeadline); err != nil {
			// Its answer may have been lost on the way, and the machine be running up a bill.
			after, unlisted := p.machines(*t)
			if _, exists := after[t.Remote.Machine]; exists || unlisted != nil {
				return err
			}
			return fmt.Errorf("%w: %w", errNotMade, err)
		}
	}
	if t.Remote.Host, err = p.hostOf(*t, created); err != nil {
		return err
	}
	return t.save()
}

// reserve finds the clone a directory that holds nothing of anyone else's.
func (t *Task) reserve(p provider) error {
	wanted := cmp.Or(t.Path, strings.TrimPrefix(t.fill(cmp.Or(p.Dir, "src/{repo}")), "~/"))
	for began, pause := time.Now(), 250*time.Millisecond; ; pause = min(2*pause, 5*time.Second) {
		lines, err := t.run(askDeadline, reserveScript, "wanted", wanted, "made", fmt.Sprint(t.Remote.Made))
		switch {
		case err == nil && len(lines) == 1:
			t.Path = lines[0]
			return t.save()
		case err == nil:
			return fmt.Errorf("%s named no directory for the clone: %.200q", t.Remote.Host, lines)
		case !t.Remote.Made || !errors.Is(err, ssh.ErrUnreachable) || time.Since(began) > bootDeadline:
			return err
		}
		time.Sleep(pause)
	}
}

// clone has the host fetch what it can with its own credentials, and sends it the rest from here.
func (t *Task) clone() (notes []string, err error) {
	setting := func(key string) string {
		value, _ := t.Repo.Git().Output("config", "--get", key) // one that is not set is left alone there
		return value
	}
	unfetched, err := t.run(cloneDeadline, fetchScript,
		"origin", withoutSecret(setting("remote.origin.url")), "upstream", withoutSecret(setting("remote.upstream.url")),
		"name", setting("user.name"), "email", setting("user.email"))
	if err != nil {
		return nil, err
	}
	for _, remote := range unfetched {
		notes = append(notes, fmt.Sprintf("%s cannot fetch %s, so its commits were sent from here; it needs a login of its own to push", t.Remote.Host, remote))
	}
	err = t.Repo.Git().Env(t.host().GitEnv()...).Deadline(cloneDeadline).Run(
		"push", "--quiet", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no",
		"--", t.Remote.Host+":"+t.Path, "+"+t.Remote.Start+":refs/ccmux/start")
	if err != nil {
		return notes, fmt.Errorf("send the first commit to %s: %w", t.Remote.Host, err)
	}
	if _, err := t.run(cloneDeadline, checkoutScript, "branch", t.Branch); err != nil {
		return notes, err
	}
	t.Remote.Ready = true
	return notes, t.save()
}

// withoutSecret drops a token or a password from a remote's URL. An ssh URL keeps its user.
func withoutSecret(address string) string {
	if !strings.Contains(address, "://") {
		return address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if parsed.User != nil && strings.Contains(parsed.Scheme, "ssh") {
		parsed.User = url.User(parsed.User.Username())
	} else {
		parsed.User = nil
	}
	parsed.RawQuery = ""
	return parsed.String()
}
