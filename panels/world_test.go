package panels_test

import (
	"slices"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// shop is a clone of acme/shop, with a scripted claude and a user at an 80x24 terminal.
type shop struct {
	*testenv.World
	*testenv.Screen
	hub    *testenv.GitHub
	origin *testenv.GitHubRepo
	repo   string
}

func newShop(t *testing.T) *shop {
	t.Parallel()
	s := &shop{World: testenv.New(t)}
	s.hub, s.repo = s.GitHub(), s.Repo("shop")
	s.Commit(s.repo, ".gitignore", ".env\nnode_modules\n")
	s.origin = s.hub.Origin(s.repo, "acme/shop")
	s.ScriptedAgent("claude")
	return s
}

// sit attaches the user to a shell in dir.
func (s *shop) sit(dir string) {
	s.Session("work", dir)
	s.Screen = s.Attach("work", 80, 24)
}

// open shows a view in a popup, as a key of the plugin does.
func (s *shop) open(view string) {
	if s.Screen == nil {
		s.sit(s.repo)
	}
	s.WaitGone("┌") // a popup that is still closing would take the keys
	s.Tmux("bind-key", "W", "run-shell", "-C",
		`display-popup -EE -w 100% -h 100% -d "##{pane_current_path}" ccmux picker --view `+view+` --client #{q:client_name} --pane #{q:pane_id}`)
	s.Press("C-b", "W")
}

// proposed makes a worktree with one commit, and a pull request of it.
func (s *shop) proposed(name string, pr testenv.PR) string {
	tree := s.Worktree(s.repo, name)
	s.Commit(tree, name, name+"\n")
	pr.Head = name
	s.origin.PushPR(tree, pr)
	return tree
}

func (s *shop) merged(name string, number int) string {
	return s.proposed(name, testenv.PR{Number: number, State: "MERGED"})
}

// moveTo puts the cursor on the row that the filter finds.
func (s *shop) moveTo(name string) {
	s.T.Helper()
	s.Type("/" + name)
	s.WaitFor("/" + name + "▏")
	s.WaitForLine("▌", name)
	s.Press("Escape")
	s.WaitGone("/" + name + "▏")
}

// inOrder waits until the texts stand on different lines, from top to bottom.
func (s *shop) inOrder(texts ...string) {
	s.T.Helper()
	s.WaitUntil("these in order: "+strings.Join(texts, ", "), func(screen string) bool {
		lines := strings.Split(screen, "\n")
		for _, wanted := range texts {
			at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, wanted) })
			if at < 0 {
				return false
			}
			lines = lines[at+1:]
		}
		return true
	})
}

func (s *shop) lacks(texts ...string) {
	s.T.Helper()
	screen := s.Text()
	for _, unwanted := range texts {
		if strings.Contains(screen, unwanted) {
			s.T.Errorf("the screen shows %q:\n%s", unwanted, screen)
		}
	}
}

func (s *shop) wantThere(there bool, paths ...string) {
	s.T.Helper()
	for _, path := range paths {
		if testenv.Exists(path) != there {
			s.T.Errorf("%s: there is %v, want %v", path, !there, there)
		}
	}
}

// waitToBeIn waits until the user's client shows a pane that is in dir.
func (s *shop) waitToBeIn(dir string) {
	s.T.Helper()
	testenv.Eventually(s.T, "the client to be in "+dir, func() bool { return s.Tmux("list-clients", "-F", "#{pane_current_path}") == dir })
}
