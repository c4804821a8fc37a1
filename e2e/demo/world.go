package main

import (
	"path/filepath"

	"ccmux/internal/testenv"
)

const welcome = `clear; cat <<'TEXT'
A throwaway world: its agents are scripted, and its GitHub is a stand-in.

  ctrl-b A  the picker       ctrl-b S  the sidebar
  ctrl-b W  the worktrees    ctrl-b N  the next session that needs you
  ctrl-b d  leave, and delete all of it

In the picker, ? lists the keys and T shows the flow graph. Here, try
"ccmux --help", "ccmux task list" or "ccmux worktree prune".

An agent echoes its prompt. Type "@bash COMMAND" to make it ask permission,
or "@hold" to keep it working. Inside your own tmux, press ctrl-b twice.
TEXT
exec sh`

const plan = `# Plan

**Goal:** Limit the rate of requests
**Level:** MEDIUM

### Task 1: Count requests
- [x] done
- **Files:** api/limit.go
- **Action:** count requests per key
- **Verify:** test -f api/limit.go
- **Done when:** the counter exists
- **Commit:** count requests

### Task 2: Answer 429
- [ ] done
- **Files:** api/limit.go
- **Action:** refuse requests over the limit
- **Verify:** grep -q 429 api/limit.go
- **Done when:** the limit is enforced
- **Commit:** refuse requests over the limit
`

const finishedPlan = `**Goal:** Paginate the search API
**Level:** MEDIUM

### Task 1: Take a page number
- [x] done
- **Files:** api/search.go
- **Action:** read ?page
- **Verify:** test -f api/search.go
- **Done when:** pages are served
- **Commit:** paginate the search
`

// furnish makes two repositories with worktrees in every state, agents at work in them, a task and a flow graph.
func furnish(w *testenv.World) (shop string) {
	installAgent(w)
	w.Setenv("BROWSER", "false") // its URLs lead nowhere, so o copies them
	shop, blog := w.Repo("shop"), w.Repo("blog")
	w.Commit(shop, ".gitignore", ".env\n.focus/plan.md\n")
	w.Commit(shop, "api/search.go", "package api\n")
	for _, round := range [][2]string{{"web/cart.html", "feat: add the cart"}, {"web/login.html", "feat: add the login page"}} {
		w.Write(filepath.Join(shop, round[0]), "<form></form>\n")
		w.Ccmux(shop, "flow", "next", "--message", round[1])
	}
	w.Ccmux(shop, "flow", "sibling", "n2")
	hub := w.GitHub().Origin(shop, "acme/shop")
	work := func(branch, file string, pr testenv.PR) string {
		dir := w.Worktree(shop, branch)
		w.Commit(dir, file, "// "+branch+"\n")
		if pr.Number > 0 {
			pr.Head, pr.Author = branch, "me"
			hub.PushPR(dir, pr)
		}
		return dir
	}

	limit := work("rate-limit", "api/limit.go", testenv.PR{Number: 106, Title: "Limit the rate of requests", Checks: "FAILURE"})
	w.Write(filepath.Join(limit, "api/limit.go"), "// count requests per key\n")
	w.Write(filepath.Join(limit, ".focus/plan.md"), plan)
	search := work("search-api", "api/search.go", testenv.PR{Number: 105, Title: "Paginate the search API", Checks: "SUCCESS", Review: "APPROVED"})
	badge := work("cart-badge", "web/cart.js", testenv.PR{})
	w.Write(filepath.Join(work("refactor-db", "api/search.go", testenv.PR{}), "notes.txt"), "try a view\n")
	work("login-fix", "web/login.js", testenv.PR{Number: 100, State: "MERGED"})
	export := work("csv-export", "api/export.go", testenv.PR{Number: 108, State: "MERGED"})
	w.Write(filepath.Join(export, "api/export.go"), "// an afterthought\n")
	w.Write(filepath.Join(export, ".env"), "KEY=made-up\n")
	work("dark-mode", "web/theme.css", testenv.PR{Number: 104, State: "CLOSED"})
	hub.Propose(testenv.PR{Number: 109, Head: "bump-deps", Title: "Update the dependencies", Author: "bot", Checks: "PENDING"}, map[string]string{"go.mod": "module shop\n"})
	hub.AddIssue(testenv.Issue{Number: 110, Title: "The cart flickers on reload", Author: "me", Body: "Reload with three items in the cart: the badge shows 0 first."})
	hub.AddIssue(testenv.Issue{Number: 111, Title: "Export orders as JSON", Author: "me", Body: "The same columns as the CSV export."})

	w.Session("demo", shop, "sh", "-c", welcome)
	w.LoadPlugin()
	w.Ccmux(shop, "task", "start", "checkout", "--detach")
	w.WaitForLaunches("claude", 1)
	w.Tmux("kill-session", "-t", "=checkout") // leaves a task to resume
	w.Write(filepath.Join(search, ".focus/plan.md"), finishedPlan)
	w.Ccmux(search, "focus", "evaluate")
	for _, agent := range []struct{ dir, prompt, shows string }{
		{blog, "draft the release post", ">"},
		{badge, "show a count on the cart badge", ">"},
		{search, "add pagination to the search API…", "Working"},
		{limit, "@bash npm test -- --update", "proceed"},
	} {
		pane := w.Window("demo", agent.dir, "claude", "--", agent.prompt)
		w.Tmux("rename-window", "-t", pane, filepath.Base(agent.dir))
		w.Pane(pane).WaitFor(agent.shows)
		if agent.dir == blog {
			w.Ccmux(shop, "last", pane) // its result has been seen
		}
	}
	return shop
}
