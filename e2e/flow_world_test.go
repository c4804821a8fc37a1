package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// flowWorld is a repository for ccmux flow to work in.
type flowWorld struct {
	*testenv.World
	repo string
}

type flowNode struct {
	ID, Title, Status, Branch, Path, Commit, Conversation, Summary string
	Parents, Remarks, OtherConversations                           []string
	Leaf, JobRunning                                               bool
	Size                                                           struct{ Files, Added int }
}

// newFlowWorld has a shell script for a claude, unless job is empty.
func newFlowWorld(t *testing.T, job string) flowWorld {
	t.Parallel()
	w := flowWorld{World: testenv.New(t)}
	if w.repo = w.Repo("shop"); job != "" {
		w.job(job)
	}
	return w
}

// job makes every job run a script and then claim success.
func (w flowWorld) job(script string) {
	w.Script("claude", "cat >~/prompt; echo \"$@\" >~/args\n"+script+"\n"+`echo '{"type":"result","result":"All done, and committed."}'`)
}

const (
	amends = `git commit -q --amend -m 'feat: add the cart' -m 'It holds items.'`
	// held keeps a job running until the test has made ~/go.
	held = `echo $$ $PPID $PWD >~/held.tmp; mv ~/held.tmp ~/held; until [ -e ~/go ] || [ ! -e ~/held ]; do sleep 0.05; done` + "\n"
)

func (w flowWorld) awaitHeld() (agent, runner int, dir string) {
	w.T.Helper()
	testenv.Eventually(w.T, "the job to start", func() bool { return testenv.Exists(w.Home + "/held") })
	_, err := fmt.Sscan(w.Read(w.Home+"/held"), &agent, &runner, &dir)
	w.Must(err)
	return agent, runner, dir
}

func (w flowWorld) release() { w.Write(w.Home+"/go", "") }

func (w flowWorld) flow(args ...string) string {
	w.T.Helper()
	return w.Ccmux(w.repo, append([]string{"flow"}, args...)...)
}

func (w flowWorld) refuses(says string, args ...string) {
	w.T.Helper()
	if r := w.Try(w.repo, "ccmux", append([]string{"flow"}, args...)...); r.Code != 1 || !strings.Contains(r.Stderr, says) {
		w.T.Errorf("flow %v: got %+v, want a refusal with %q", args, r, says)
	}
}

func (w flowWorld) nodes(ref ...string) (nodes []flowNode) {
	w.T.Helper()
	w.Must(json.Unmarshal([]byte(w.flow(append([]string{"show", "--json"}, ref...)...)), &nodes))
	return nodes
}

// node waits for a node's job to end.
func (w flowWorld) node(ref string) (n flowNode) {
	w.T.Helper()
	testenv.Eventually(w.T, "the job of "+ref+" to end", func() bool { n = w.nodes(ref)[0]; return !n.JobRunning })
	return n
}

func (w flowWorld) wantNode(ref, status, remark string) flowNode {
	w.T.Helper()
	n := w.node(ref)
	if n.Status != status || !strings.Contains(strings.Join(n.Remarks, "\n"), remark) {
		w.T.Errorf("%s is %q, with %q; want %q, with %q\n%s", ref, n.Status, n.Remarks, status, remark, w.Try(w.repo, "ccmux", "flow", "log", n.ID).Stdout)
	}
	return n
}

func (w flowWorld) hook(name, body string) {
	w.WriteScript(filepath.Join(w.repo, ".git/hooks", name), body)
}

// round writes cart.js in the first node and opens the second.
func (w flowWorld) round() {
	w.T.Helper()
	w.Write(w.repo+"/cart.js", "cart\n")
	w.flow("next")
}

// clash gives two leaves that each write their own README.md.
func (w flowWorld) clash() {
	other := w.node(w.flow("sibling")).Path
	w.Write(w.repo+"/README.md", "ours\n")
	w.Write(other+"/README.md", "theirs\n")
}
