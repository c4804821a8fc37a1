package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

// project is a repository on GitHub, which is 150 ms away. A fifth of its worktrees each have a merged
// pull request, are squashed, are merged, have an open pull request, and are unmerged and dirty.
type project struct {
	*testenv.World
	github *testenv.GitHub
	hub    *testenv.GitHubRepo
	main   string
	trees  []string
}

func newProject(b *testing.B, files, worktrees int) *project {
	w := testenv.New(b)
	w.ScriptedAgent("claude")
	p := &project{World: w, github: w.GitHub(), main: w.Repo("shop")}
	p.hub = p.github.Origin(p.main, "acme/shop")
	p.github.Delay(150 * time.Millisecond)
	load := w.Command(p.main, "git", "fast-import", "--quiet", "--date-format=now")
	load.Stdin = strings.NewReader(history(files, worktrees))
	w.Must(load.Run())
	w.Git(p.main, "reset", "-q", "--hard")
	w.Git(p.main, "push", "-q", "-u", "--all", "origin")
	for i := range worktrees {
		dir := w.Path("trees", branch(i))
		p.trees = append(p.trees, dir)
		w.Git(p.main, "worktree", "add", "-q", dir, branch(i))
		if state := map[int]string{0: "MERGED", 3: "OPEN"}[i%5]; state != "" {
			p.hub.AddPR(testenv.PR{Number: i + 1, Head: branch(i), State: state, OID: w.Git(dir, "rev-parse", "HEAD")})
		} else if i%5 == 4 {
			w.Write(dir+"/notes.txt", "to do")
		}
	}
	p.settle()
	w.Session("work", p.main)
	return p
}

func branch(i int) string { return fmt.Sprintf("feature-%04d", i) }

// settle lets the files age past their index, as those of real worktrees have. Until then git rereads each of them.
func (p *project) settle() {
	time.Sleep(1100 * time.Millisecond)
	for _, dir := range append(p.trees, p.main) {
		p.Git(dir, "status", "--porcelain")
	}
}

// history is a stream for git fast-import.
func history(files, branches int) string {
	var stream strings.Builder
	write := func(path string) {
		content := strings.Repeat("// a line of "+path+"\n", 30)
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", path, len(content), content)
	}
	commit := func(branch, parents, path string) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter Test <test@example.invalid> now\ndata %d\n%[1]s\n%[3]s", branch, len(branch), parents)
		write(path)
	}
	commit("start", "from refs/heads/main^0\n", "start.go")
	for i := range files {
		write(fmt.Sprintf("src/%d/%d.go", i%50, i))
	}
	commit("main", "from refs/heads/start\n", "later.go")
	for i := range branches {
		commit(branch(i), "from refs/heads/start\n", branch(i)+".go")
		if i%5 < 2 {
			commit("main", "", branch(i)+".go")
		} else if i%5 == 2 {
			commit("main", "merge refs/heads/"+branch(i)+"\n", branch(i)+".go")
		}
	}
	return stream.String()
}

// startAgents brings the number of sessions up to n, each idle after one prompt in its own window.
func (p *project) startAgents(from, n int) (panes []string) {
	for i := from; i < n; i++ {
		panes = append(panes, p.Window("work", p.trees[i%len(p.trees)], "claude", "--", fmt.Sprint("write chapter ", i)))
	}
	p.WaitForLaunches("claude", n)
	testenv.Eventually(p.T, "the agents to answer", func() bool {
		return strings.Count(p.Ccmux(p.main, "show", "--json"), `"idle"`) == n
	})
	return panes
}

// starting times a command that starts an agent. The agent is then waited for, so that its start cannot slow the baseline.
func (p *project) starting(args ...string) time.Duration {
	before := len(p.WaitForLaunches("claude", 0))
	defer p.WaitForLaunches("claude", before+1)
	return run(p.World, p.main, "ccmux", args...)()
}

// uncached makes each sample ask GitHub afresh.
func (p *project) uncached(work sample) sample {
	return func() time.Duration {
		p.Must(os.RemoveAll(p.Home + "/.cache"))
		return work()
	}
}

// requests counts what one sample asks GitHub.
func (p *project) requests(work sample) float64 {
	before := len(p.github.Requests())
	work()
	return float64(len(p.github.Requests()) - before)
}

func (p *project) listPanes() baseline {
	return baseline{"`tmux list-panes -a`", run(p.World, p.main, "tmux", "list-panes", "-a")}
}

func (p *project) statusLoop() baseline {
	return baseline{"`git status` in each", timed(func() {
		for _, dir := range p.trees {
			p.Git(dir, "status", "--porcelain")
		}
	})}
}
