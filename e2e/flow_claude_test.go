package e2e

import (
	"regexp"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// flowModel writes the file that a prompt names, words every commit and resolves every conflict.
func flowModel(r testenv.Request) (testenv.Reply, bool) {
	var steps []testenv.Reply
	switch write := regexp.MustCompile(`^put (\w+) in (\S+)`).FindStringSubmatch(r.Prompt); {
	case write != nil:
		steps = []testenv.Reply{testenv.Bash("echo " + write[1] + " > " + write[2])}
	case strings.Contains(r.Prompt, "placeholder message"):
		steps = []testenv.Reply{testenv.Bash("git show --stat HEAD"), testenv.Bash("git commit --amend -m 'feat: worded by the model' -m 'And why.'")}
	case strings.Contains(r.Prompt, "stopped on conflicts"):
		steps = []testenv.Reply{
			testenv.Write("../outside.txt", "not allowed"), testenv.Bash("git merge --abort"),
			{Tool: "Read", Input: map[string]string{"file_path": "colour.txt"}}, testenv.Write("colour.txt", "purple\n"),
			testenv.Bash("git add colour.txt && git commit --no-edit"),
		}
	}
	if r.Results < len(steps) {
		return steps[r.Results], true
	}
	return testenv.Reply{}, false
}

// submitToClaude keeps Enter apart from the text, since the real client can take the two together for a paste.
func submitToClaude(screen *testenv.Screen, typed string) {
	screen.Type(typed)
	screen.WaitFor("❯\u00a0" + typed)
	screen.Press("Enter")
}

func TestFlowWithTheRealClient(t *testing.T) {
	w := newFlowWorld(t, "")
	model := w.RealClaude(w.repo)
	model.Answer(flowModel)
	w.Configure("[agents.claude]\ninteractiveArgs = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash(echo *)']\nterminalQuarantineMs = 100\n")
	w.Session("work", w.repo, "ccmux", "flow")
	user := w.Attach("work", 80, 24)
	at := func(id string, texts ...string) {
		t.Helper()
		user.WaitForLine(append([]string{"▌", id + " "}, texts...)...)
	}
	inClient := func() { t.Helper(); user.WaitFor("accept edits on") }
	say := func(prompt, reply string) {
		t.Helper()
		inClient()
		submitToClaude(user, prompt)
		user.WaitFor(reply)
		w.Ccmux(w.repo, "wait", w.Format("work:", "#{pane_id}"), "--for", "idle")
	}
	leave := func() {
		t.Helper()
		submitToClaude(user, "/exit")
		user.WaitFor("Flow", "enter open")
	}
	work := func(prompt string) {
		t.Helper()
		user.Press("Enter")
		say(prompt, "DONE")
		leave()
	}
	merge := func(into string) {
		t.Helper()
		user.Press("Space", "k", "Space", "m")
		at(into, "merge n", "open")
	}

	at("n1", "open")
	work("put cart in cart.txt")
	at("n1", "put cart in cart.txt", "+1 -0")
	user.Press("Tab")
	at("n2", "open")
	user.WaitForLine("n1", "feat: worded by the model", "sealed")

	// The second round is resumed, and goes on after a /clear.
	work("put search in search.txt")
	user.Press("Enter")
	user.WaitFor("put search in search.txt", "DONE", "accept edits on") // the graph shows the first two as well
	submitToClaude(user, "/clear")
	user.WaitGone("DONE")
	say("remember the teapot", "ECHO: remember the teapot")
	leave()
	if n := w.node("n2"); n.Conversation != model.WaitFor("teapot").Conversation || len(n.OtherConversations) != 1 || n.OtherConversations[0] != model.WaitFor("put search").Conversation {
		t.Errorf("after /clear the node is %+v", n)
	}

	user.Press("BTab")
	at("n3", "open")
	work("put login in login.txt")
	before := len(model.Requests())
	merge("n4")
	w.WantGit(w.node("n4").Path, "README.md\ncart.txt\nlogin.txt\nsearch.txt", "ls-files")
	if asked := len(model.Requests()) - before; asked > 0 {
		t.Errorf("a clean merge asked the model %d times", asked)
	}

	work("put red in colour.txt")
	user.Press("BTab")
	at("n5", "open")
	work("put blue in colour.txt")
	merge("n6")
	user.WaitFor("An agent resolved the conflict")
	merged := w.node("n6")
	w.WantGit(merged.Path, "purple\nred\nblue", "show", "HEAD:colour.txt", "HEAD^1:colour.txt", "HEAD^2:colour.txt")
	w.WantGit(merged.Path, "", "status", "--short")
	user.Press("L")
	user.WaitFor("log of n6", "denied: Bash: git merge --abort", "denied: Write")
	if testenv.Exists(merged.Path + "/../outside.txt") {
		t.Error("the merge job wrote outside its worktree")
	}

	user.Press("Escape")
	at("n6")
	user.Press("g", "Enter")
	user.WaitFor("feat: worded by the model", "cart.txt | 1 +", "> put cart in cart.txt")
	user.Press("F")
	say("what did we do", "ECHO: what did we do")
	leave()
	at("n7", "fork of")
	first, fork, asked := w.node("n1"), w.node("n7"), model.WaitFor("what did we do")
	if !strings.Contains(asked.Messages, "put cart") || asked.Conversation != fork.Conversation || fork.Conversation == first.Conversation {
		t.Errorf("the fork is %+v, of %+v", fork, first)
	}
	w.WantGit(fork.Path, first.Commit, "rev-parse", "HEAD")

	w.Ccmux(w.repo, "worktree", "merge", "flow-n6")
	if w.Read(w.repo+"/colour.txt") != "purple\n" || w.node("main^{/worded}").Conversation != model.WaitFor("put cart").Conversation {
		t.Error("main lacks the result, or its commit does not lead back to the conversation")
	}
}
