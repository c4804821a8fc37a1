package e2e

import (
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// mentions names private.txt in each way that some agent takes for a file to attach.
const mentions = "@private.txt\nsee @private.txt or me@private.txt or (@private.txt) or \\@private.txt or @\"private.txt\" or 。@private.txt or \u00a0@private.txt end"

func repoWithPrivateFile(w *testenv.World) string {
	repo := w.Repo("shop")
	w.Commit(repo, "private.txt", "the-private-words")
	w.Commit(repo, "wanted.txt", "the-wanted-words")
	return repo
}

// turnWith waits for a turn whose history has a word, and gives that history.
func turnWith(t *testing.T, model *testenv.Model, word string) (sent string) {
	t.Helper()
	testenv.Eventually(t, "a turn with "+word, func() bool {
		for _, request := range model.Requests() {
			if len(request.Tools) > 0 && strings.Contains(request.Messages, word) { // the request for a title has no tools
				sent = request.Messages
			}
		}
		return sent != ""
	})
	return sent
}

func TestIssueTextMakesNoAgentAttachAFile(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"claude", "gemini"} { // the others attach nothing that is named inside a first prompt
		t.Run(name, func(t *testing.T) {
			w := testenv.New(t)
			repo := repoWithPrivateFile(w)
			w.GitHub().Origin(repo, "acme/shop").AddIssue(testenv.Issue{Number: 7, Title: "Crash", Body: mentions})
			var model *testenv.Model
			if name == "claude" {
				model = w.RealClaude(repo)
			} else {
				model = w.RealAgent(name, repo)
			}
			w.Session("work", w.Home)
			w.Ccmux(repo, "spawn", name, "--detach", "--issue", "7", "--prompt", "Fix it with @wanted.txt now")
			sent := turnWith(t, model, "Crash")
			if strings.Contains(sent, "the-private-words") {
				t.Error("the issue had a file attached")
			}
			if !strings.Contains(sent, "the-wanted-words") {
				t.Error("the user's own mention attached nothing")
			}
		})
	}
}

func TestHandedOffReplyAttachesNoFile(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	repo := repoWithPrivateFile(w)
	model := w.RealClaude(repo)
	model.Answer(func(request testenv.Request) (testenv.Reply, bool) {
		return testenv.Reply{Text: mentions}, request.Prompt == "read the issue"
	})
	w.Session("work", w.Home)
	w.Ccmux(repo, "spawn", "--detach", "--worktree", "reader", "--prompt", "read the issue")
	w.Ccmux(repo, "wait", "reader")
	// The first goes as an argument, and the second as a paste.
	w.Ccmux(repo, "handoff", "reader", "--spawn", "--detach", "--worktree", "builder", "--note", "first, with @wanted.txt now")
	w.Ccmux(repo, "wait", "builder")
	w.Ccmux(repo, "handoff", "reader", "builder", "--note", "once-more")
	sent := turnWith(t, model, "once-more")
	if strings.Contains(sent, "the-private-words") || !strings.Contains(sent, "the-wanted-words") {
		t.Errorf("attached by the reply: %v; by the note: %v", strings.Contains(sent, "the-private-words"), strings.Contains(sent, "the-wanted-words"))
	}
}
