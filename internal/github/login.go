package github

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/config"

	"ccmux/internal/proc"
	"ccmux/internal/text"
)

// PublicHost is GitHub's own.
const PublicHost = "github.com"

const keyringDeadline = 5 * time.Second

// Account is a login that GitHub has just accepted.
type Account struct {
	Host  string
	Login string
	// Source says where the token came from, such as "GH_TOKEN".
	Source string
}

// Viewer asks a host who the user is.
func Viewer(ctx context.Context, host string) (Account, error) {
	ctx, cancel := context.WithTimeout(ctx, requestDeadline)
	defer cancel()
	c, err := connect(ctx, host)
	if err != nil {
		return Account{}, err
	}
	var reply struct{ Viewer struct{ Login string } }
	err = c.ask(ctx, `query Viewer { viewer { login } }`, nil, &reply)
	if reply.Viewer.Login == "" {
		return Account{}, incomplete(err, host)
	}
	return Account{Host: host, Login: reply.Viewer.Login, Source: c.source}, nil
}

// Hosts lists the hosts that gh knows, or else PublicHost alone.
func Hosts() []string {
	followSettings()
	var hosts []string
	for _, host := range auth.KnownHosts() {
		hosts = append(hosts, auth.NormalizeHostname(host))
	}
	if len(hosts) == 0 {
		return []string{PublicHost}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

func isKnown(host string) bool { return host == PublicHost || slices.Contains(Hosts(), host) }

func unknownHost(host string) error {
	err := failure(UnknownHost, "%s is not a GitHub host that gh knows; if it is one, run: %s", host, loginCommand(host))
	err.Host = host
	return err
}

func loginCommand(host string) string {
	if host == PublicHost {
		return "gh auth login"
	}
	return "gh auth login --hostname " + text.Quote(host)
}

func findToken(ctx context.Context, host string) (token, source string, err error) {
	followSettings()
	// go-gh would hand GH_ENTERPRISE_TOKEN to any host at all.
	if !isKnown(host) {
		return "", "", unknownHost(host)
	}
	if token, source = auth.TokenFromEnvOrConfig(host); token != "" {
		if source == "oauth_token" {
			source = "gh's hosts.yml"
		}
		return token, source, nil
	}
	// go-gh's own call to gh has no deadline, and a locked keyring waits for ever.
	ctx, cancel := context.WithTimeout(ctx, keyringDeadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("GH_PATH"), "gh"), "auth", "token", "--secure-storage", "--hostname", host)
	var out strings.Builder
	err = proc.RunInto(&out, cmd)
	if token = strings.TrimSpace(out.String()); err == nil && token != "" {
		return token, "gh's keyring", nil
	}
	if ctx.Err() != nil {
		return "", "", failure(LoggedOut, "gh gave no token for %s in time; unlock your keyring, or run: gh auth status", host)
	}
	variable := "GH_TOKEN"
	if auth.IsEnterprise(host) {
		variable = "GH_ENTERPRISE_TOKEN"
	}
	return "", "", failure(LoggedOut, "not logged in to %s; run: %s (no token in gh, nor in %s; a popup sees only tmux's environment)",
		host, loginCommand(host), variable)
}

var following sync.Once

// followSettings makes go-gh read gh's files each time, not once a process,
// so that a sidebar notices a login.
func followSettings() {
	following.Do(func() { config.Read = readSettings })
}

func readSettings(*config.Config) (*config.Config, error) {
	read := func(name string) *config.Config {
		content, _ := text.ReadFile(filepath.Join(config.ConfigDir(), name))
		return config.ReadFromString(content)
	}
	settings, hosts := read("config.yml"), read("hosts.yml")
	names, _ := hosts.Keys(nil)
	for _, host := range names {
		for _, key := range []string{"oauth_token", "api_host"} {
			value, _ := hosts.Get([]string{host, key})
			settings.Set([]string{"hosts", host, key}, value)
		}
	}
	return settings, nil
}
