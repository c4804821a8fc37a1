package focus

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// md lets a test write backticks as apostrophes.
func md(s string) string { return strings.ReplaceAll(s, "'", "`") }

var samplePlan = md(`# Plan

**Goal:** Ship the export endpoint
**Level:** MEDIUM

### Task 1: Add the route
- [x] done
- **Files:** api/export.go
- **Action:** add the handler
- **Verify:** 'test -f README.md'
- **Done when:** the test passes
- **Commit:** add the export route

### Task 2: Document it
- [ ] done
- **Files:** docs/export.md
- **Action:** write the page
- **Verify:** 'true'
- **Done when:** the page exists
- **Commit:** document the export
`)

func swap(pairs ...string) string {
	for i := range pairs {
		pairs[i] = md(pairs[i])
	}
	return strings.NewReplacer(pairs...).Replace(samplePlan)
}

func withoutLayout(p Plan) Plan {
	p.source, p.Tasks = "", slices.Clone(p.Tasks)
	for i := range p.Tasks {
		p.Tasks[i].Line = 0
	}
	return p
}

func spellings() map[string]string {
	return map[string]string{
		"as documented":          samplePlan,
		"colon outside the bold": swap(":**", "**:"),
		"no bold":                swap("**", ""),
		"underscores":            swap("**", "__"),
		"dash after the label":   swap(":**", "** —"),
		"full-width colon":       swap(":** ", "：** "),
		"other bullets":          swap("- **", "* **", "- [", "+ ["),
		"numbered fields":        swap("- **", "1. **"),
		"no bullets":             swap("- **", "**"),
		"fields under the box":   swap("- **", "  - **"),
		"plain under the box":    swap("- **", "\t- ", ":**", ":"),
		"letter case":            swap("Task", "TASK", "Done when", "DONE WHEN", "Verify", "verify", "[x]", "[X]", "MEDIUM", "Medium", "Goal", "goal"),
		"hyphened label":         swap("Done when", "Done-when"),
		"no-break spaces":        swap("- ", "-\u00a0", "Task ", "Task\u00a0", ":** ", ":**\u00a0"),
		"blank lines":            swap("\n", "  \n\n"),
		"indented":               swap("\n", "\n    "),
		"quoted":                 swap("\n", "\n> "),
		"tight markers":          swap("### ", "###", "- [", "-["),
		"other headings":         swap("### Task 1:", "## Task 01 -", "### Task 2: Document it", "## **Task 2.** Document it ##"),
		"underlined headings":    swap("### Task 1: Add the route", "Task 1: Add the route\n---", "### Task 2: Document it", "Task 2: Document it\n-----"),
		"bold titles":            swap("### Task 1: Add the route", "**Task 1: Add the route**", "### Task 2:", "**Task 2:**"),
		"tasks as boxes":         swap("### Task 1: Add the route\n- [x] done", "- [x] Task 1: Add the route", "### Task 2: Document it\n- [ ] done", "- [ ] **Task 2:** Document it", "- **", "  - **"),
		"ticks in headings":      swap("Task 1: Add the route\n- [x] done", "[x] Task 1: Add the route", "- [ ] done\n", ""),
		"a mark after the title": swap("route\n- [x] done", "route ✅"),
		"status fields":          swap("- [x] done", "- **Status:** Done", "- [ ] done", "- **Status:** not done"),
		"steps in a task":        swap("- [x] done", "- [x] sketch\n- [x] build", "- [ ] done", "- [x] sketch\n- [ ] build"),
		"numbers under Tasks":    swap("### Task 1:", "## Tasks\n### 1.", "### Task 2:", "### 2)"),
		"titles alone":           swap("Task 1: ", "", "Task 2: ", ""),
		"an overview":            swap("### Task 1", "## Overview\n- [ ] Task 1: route\n- [ ] Task 2: docs\n\n### Task 1"),
		"a mention of a task":    swap("export route\n", "export route\n\nTask 2 needs this first.\n- Task 2: see below\n"),
		"wrapped values":         swap("add the handler", "add\n  the\nhandler", "export endpoint", "export\nendpoint"),
		"values beneath":         swap("** add the handler", "**\n  - add the handler", "** 'true'", "**\n  'true'"),
		"goal as a heading":      swap("**Goal:** ", "## Goal\n\n", "**Level:** MEDIUM", "\n## Level: **MEDIUM** (two files)"),
		"level beside the goal":  swap("\n**Level", " | **Level"),
		"front matter":           swap("# Plan\n", "---\ntitle: plan\n---\n"),
		"rules":                  swap("\n\n###", "\n---\n###"),
		"a table":                swap("- **Files:** api/export.go", "| Field | Value |\n|---|---|\n| **Files** | api/export.go |", "- **Action:** add the handler", "| Action | add the handler |"),
		"comments":               swap("# Plan", "<!--\n### Task 9: old\n[NEEDS CLARIFICATION]\n-->", "the handler", "the handler <!-- why -->"),
		"an example":             swap("# Plan", "''''md\n### Task 9: sample\n'''\n- [ ] done\n''''"),
		"a quoted marker":        samplePlan + md("\n## Review\n- [ ] no '[NEEDS CLARIFICATION]' is left\n"),
		"a fenced command":       swap("'true'", "\n  '''sh\n  true\n  '''", "'test -f README.md'", "~~~\n$ test -f README.md\nok\n~~~"),
		"a bare command":         swap("'true'", "true"),
		"a title with a number":  swap("# Plan", "# Task 42: Export"),
		"tasks in groups":        swap("### Task 1", "## Step 1: Server\n### Task 1", "### Task 2", "## Step 2: Docs\n### Task 2"),
		"longer labels":          swap("Files:", "Files to modify:", "Commit:", "Commit msg:", "Verify:", "Verify with:"),
		"status over steps":      swap("- [x] done", "- **Status:** done (abc123)", "- [ ] done", "- [x] sketch\n- **Status:** in progress"),
		"a second done box":      samplePlan + "#### Review\n- [x] done\n",
		"a level explained":      swap("MEDIUM", "MEDIUM (small at first)"),
		"no requirements":        swap("MEDIUM\n", "MEDIUM\n## Requirements\nNone.\n"),
		"a quoted commit":        swap("add the export route", `"add the export route"`, "document the export", "'document the export'"),
	}
}

func TestAPlanReadsTheSameHoweverItIsTyped(t *testing.T) {
	t.Parallel()
	want := Plan{Goal: "Ship the export endpoint", Level: "MEDIUM",
		Requirements: []Requirement{{"Task 1", "Add the route (done when the test passes)"}, {"Task 2", "Document it (done when the page exists)"}},
		Tasks: []Task{
			{Number: "1", Title: "Add the route", Done: true, Files: "api/export.go", Action: "add the handler", Verify: []string{"test -f README.md"}, DoneWhen: "the test passes", Commit: "add the export route"},
			{Number: "2", Title: "Document it", Files: "docs/export.md", Action: "write the page", Verify: []string{"true"}, DoneWhen: "the page exists", Commit: "document the export"},
		}}
	for name, content := range spellings() {
		if got := withoutLayout(ParsePlan(content)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: read as %#v", name, got)
		}
	}
}

func TestProblemsNameTheirLine(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		swap("- **Verify:** 'true'\n", ""):                                     ":14: Task 2 has no Verify",
		swap("- **Files:** api/export.go\n", ""):                               ":6: Task 1 has no Files",
		swap("the page exists", ""):                                            ":19: Task 2 has nothing in its Done when",
		swap("write the page", "TBD"):                                          ":17: Task 2 has nothing in its Action",
		swap("'true'", "''"):                                                   ":18: Task 2 has nothing in its Verify",
		swap("'true'", "manually, in a browser"):                               ":18: Verify needs a command",
		swap("'true'", "in api/, run 'make'"):                                  ":18: it is unclear",
		swap("'true'", "test 'cat x' = 1"):                                     ":18: it is unclear",
		swap("'true'", "'a' prints 'b', then 'c'"):                             ":18: it is unclear",
		swap("'true'", "'a' | 'b'"):                                            ":18: it is unclear",
		swap("'true'", "'[NEEDS CLARIFICATION]'"):                              ":18: [NEEDS CLARIFICATION]",
		swap("the handler", "[needs clarification: which?]"):                   ":9: [NEEDS CLARIFICATION]",
		swap("endpoint", `\[**NEEDS_CLARIFICATION**\]`):                        ":3: [NEEDS CLARIFICATION]",
		samplePlan + md("## Notes\n'[NEEDS CLARIFICATION: which?]'"):           ":22: [NEEDS CLARIFICATION]",
		samplePlan + "## Notes\nStorage: NEEDS CLARIFICATION":                  ":22: [NEEDS CLARIFICATION]",
		swap("the handler", "[NEEDS\nCLARIFICATION: which?]"):                  ":9: [NEEDS CLARIFICATION]",
		samplePlan + "## Acceptance\n- REQ-1: fast":                            ":22: REQ-1 would not be judged",
		swap("MEDIUM\n", "MEDIUM\n**Requirements:** REQ-1 fast"):               ":5: REQ-1 would not be judged",
		samplePlan + "## Requirements\nIt is fast.":                            ":22: this requirement has no name",
		samplePlan + "## Requirements\n|ID|What|\n|-|-|\n|REQ-1|a|\n|Speed|b|": ":25: this requirement has no name",
		samplePlan + "\n- [ ] Task 3: later":                                   ":22: Task 3 has no heading",
		samplePlan + "### Clean up\n- [ ] done":                                ":21: Task 3 has no Files",
		swap("MEDIUM", "SMALL or MEDIUM"):                                      ":4: the plan needs a Level",
		swap("Task 2", "Task 1"):                                               ":14: Task 1 is already on line 6",
		swap("### Task 2: Document it", "Next, document it"):                   ":16: Task 1 already has Files",
		swap("### Task 1: Add the route", "First, the route"):                  ":10: this Verify belongs to no task",
		swap("### Task 1: Add the route", "## Tasks"):                          ":10: this Verify belongs to no task",
		swap("MEDIUM", "HUGE"):                                                 ":4: the plan needs a Level",
		swap("**Goal:** Ship the export endpoint", ""):                         ":1: the plan has no Goal",
		swap("### Task 2", "'''\n### Task 2"):                                  ":14: a code block or comment opens here",
		swap("MEDIUM\n", "MEDIUM\n## Requirements\n- fast\n"):                  ":6: this requirement has no name",
		samplePlan + "### Task 3: Later\n":                                     ":21: Task 3 has no Files",
		"**Goal:** x\n**Level:** SMALL\n":                                      ":1: the plan has no tasks",
	} {
		if problems := ParsePlan(content).Problems; len(problems) == 0 || !strings.Contains(problems[0].String(), want) {
			t.Errorf("want %q first, got %v", want, problems)
		}
	}
}

func TestVerifyCommandsAreToldFromProse(t *testing.T) {
	t.Parallel()
	for value, want := range map[string][]string{
		"Run 'go test ./a' (should pass)":                             {"go test ./a"},
		"'a', then 'b' and 'c'":                                       {"a", "b", "c"},
		"'a' exits 0 and 'b' exits 0":                                 {"a", "b"},
		"'a'\n- 'b'\n\n'c'\n- **Also verify:** 'd'":                   {"a", "b", "c", "d"},
		"'a\n  -b' passes with\n  no warning":                         {"a -b"},
		"'a' (fails before, passes after)":                            {"a"},
		"'! grep x y' prints nothing":                                 {"! grep x y"},
		"'a'\n  Expected:\n    - 'b'":                                 {"a"},
		"\n'''\na\n'''\nExpected: ok\n'''\nb\n'''":                    {"a", "b"},
		"\n'''\n# why\n$ a\nok\n'''":                                  {"a"},
		"CI=1 grep -q \"the end\" x":                                  {`CI=1 grep -q "the end" x`},
		"'a'\n\nThen run:\n\n'''\nb\n'''\n\nAn example:\n'''\nc\n'''": {"a", "b"},
		"'cd x' && 'b'":                                               {"cd x && b"},
		"'a' passes and 'b' passes":                                   {"a", "b"},
		"'cat x' prints 'rm y'":                                       {"cat x"},
		"'cat x' → 'ok'":                                              {"cat x"},
		"'a'\n  Expected: 'ok'":                                       {"a"},
		"\n  - 'a'\n  - '$ b'":                                        {"a", "b"},
		"'a'\n- **Verify:** 'b'":                                      {"a", "b"},
		"'' echo 'date' ''":                                           {"echo `date`"},
		"'''a'''":                                                     {"a"},
		"'grep -q \"<!-- x -->\" *_a_* **/b'":                         {`grep -q "<!-- x -->" *_a_* **/b`},
		"[ -f x ] && ls **/*.go":                                      {"[ -f x ] && ls **/*.go"},
		"\n  - make\n  - make test":                                   {"make\nmake test"},
		"\n  '''\n  # why\n  cat <<E\n   x\n  E\n'''":                 {"# why\ncat <<E\n x\nE"},
		"\n'''\na\n'''\nExpected output:\n'''\nb\n'''":                {"a"},
	} {
		plan := ParsePlan(swap("'true'", value))
		if got := plan.Tasks[1].Verify; !slices.Equal(got, want) || plan.Problems != nil {
			t.Errorf("%q: got %q and %v", value, got, plan.Problems)
		}
	}
}

func TestAVerifyThatWouldCheckLessThanItSaysIsRefused(t *testing.T) {
	t.Parallel()
	for want, values := range map[string][]string{
		":18: it is unclear":        {"'a' prints ok, then run 'b'", "'a' prints 'x'. 'b' prints 'y'", "'a' && b", "'a' | grep x", "make\n  - 'b'", "test passes", "Open a browser", "'a", "~~'a'~~ 'b'"},
		":19: it is unclear":        {"'a'\n  - make test", "'a' and\n  make test", "'a'\n  - Should also run 'b'"},
		":20: it is unclear":        {"'a'\n'''text\nok\n'''"},
		":18: Verify needs":         {"'# later'", "\n'''\n# later\n'''", "'a', 'TODO'"},
		":18: Verify succeeds only": {"'a' fails", "'a' exits with code 2", "'a' exits non-zero", "'grep x y' prints nothing"},
	} {
		for _, value := range values {
			if problems := ParsePlan(swap("'true'", value)).Problems; !strings.Contains(fmt.Sprint(problems), want) {
				t.Errorf("%q: want %q, got %v", value, want, problems)
			}
		}
	}
}

func TestRequirementsReplaceTheTasks(t *testing.T) {
	t.Parallel()
	want := []Requirement{{"REQ-1", "CSV comes back"}, {"REQ-2", "errors are 400s"}}
	for _, section := range []string{
		"## Requirements\n- REQ-1: CSV comes back\n- REQ-2: errors are 400s",
		"## REQUIREMENTS:\n1. **REQ-001:** CSV\n   comes back\n2. [x] **req-2** — errors are 400s",
		"## Requirements and limits\nAll must hold.\n\nREQ-1: CSV\ncomes\nback\n\n**Errors**\nREQ-2: errors are 400s\n## Non-requirements\n- XML",
		"**Requirements**\n\nREQ-1 CSV comes back\n\nREQ 2. errors are 400s",
		"## Functional requirements\n| ID | What |\n|--|--|\n| REQ-1 | CSV comes back |\n| REQ-2 | errors are 400s |",
		"## Requirements\n### REQ-1\nCSV comes back\n### Errors\n- [REQ-2] errors are 400s",
	} {
		plan := ParsePlan(swap("MEDIUM\n", "MEDIUM\n\n"+section+"\n"))
		if !slices.Equal(plan.Requirements, want) || len(plan.Tasks) != 2 || plan.Problems != nil {
			t.Errorf("%q: got %q and %v", section, plan.Requirements, plan.Problems)
		}
	}
}

func TestMemoryGivesPrinciplesAndOnlyOpenItems(t *testing.T) {
	t.Parallel()
	want := memory{principles: []string{"No new dependencies", "Tests first"}, open: []string{"Paging"}}
	for _, content := range []string{
		"# Memory\n## Principles\n- No new dependencies\n- Tests first\n## Decisions\n- CSV\n## Open Items\n- [x] Auth\n  is done\n- [ ] Paging\n",
		"## Principles\n### No new dependencies\n### Tests first\n## TODO\n- Paging",
		"open items\n===\n* ~~Auth~~\n* Paging\n\nPRINCIPLES\n===\n1. No new\n   dependencies\n### Testing\n2. Tests first\n# Notes\n- x",
		"**Project principles:**\nNo new dependencies\n\nTests first\n\n**Decisions**\n- CSV\n\nOpen items:\n-[X] Auth\n-[] Paging\n<!-- - [ ] old -->",
		"## Principles\n- No new dependencies\n- Tests first\n## Decisions\n### Use the open format\n- CSV\n## Open questions\n- Paging",
	} {
		if got, err := parseMemory(content); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %q", content, got)
		}
	}
}

func FuzzParsePlan(f *testing.F) {
	for _, content := range spellings() {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		plan := ParsePlan(content)
		_, _ = parseMemory(content)
		for _, problem := range plan.Problems {
			if problem.Line < 1 || problem.Line > 1+strings.Count(content, "\n") {
				t.Errorf("%v is not on a line of the plan", problem)
			}
		}
		if plan.Err() != nil {
			return
		}
		for _, task := range plan.Tasks {
			if len(task.Verify) == 0 || slices.Contains(task.Verify, "") || task.Action == "" || task.DoneWhen == "" {
				t.Errorf("%#v is incomplete in a plan that is ready", task)
			}
		}
		if (brief{requirements: plan.Requirements}).judge(content).Verdict == Pass && !strings.Contains(strings.ToLower(content), "verdict") {
			t.Error("passed with no verdict")
		}
	})
}

func manyTasks(n int) string {
	var plan strings.Builder
	plan.WriteString("**Goal:** " + strings.Repeat("é\"", 5000) + "\n**Level:** LARGE\n")
	for i := range n {
		fmt.Fprintf(&plan, "### Task %d: %s\n- [ ] done\n- Files: a\n- Action: b\n- Verify: touch ran\n- Done when: %[2]s\n- Commit: c%[1]d\n", i+1, strings.Repeat("長い ", 60))
	}
	return plan.String()
}

func BenchmarkParsePlan(b *testing.B) {
	for _, tasks := range []int{10, 1000, 10000} {
		content := manyTasks(tasks)
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			for b.Loop() {
				ParsePlan(content)
			}
		})
	}
}
