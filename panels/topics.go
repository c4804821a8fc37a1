package panels

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"ccmux/agent/spawn"
	"ccmux/internal/github"
	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/tmuxctl"
	"ccmux/worktree"
)

// topicsAge is how far the ages in thousands of rows may lag.
const topicsAge = 10 * time.Second

// topic is a row that is a pull request or an issue. An issue fills only the PR's Item.
type topic struct {
	*github.PR
	isPR bool
	in   *repoState
}

func (t topic) state() *repoState { return t.in }

// id tells apart two clones of one repository.
func (t topic) id() string { return t.in.repo.CommonDir + "#" + strconv.Itoa(t.Number) }

// holder is the worktree that has it, or zero.
func (t topic) holder() (w worktree.Worktree) {
	if t.isPR {
		w, _ = t.in.holders.OfPR(*t.PR)
	} else {
		w, _ = t.in.holders.OfIssue(t.Item)
	}
	return w
}

// branch is named as GitHub names it, with a fork's owner before it.
func (t topic) branch() string {
	if t.Fork && t.HeadRepo.Owner != "" {
		return t.HeadRepo.Owner + ":" + t.Head
	}
	return t.Head
}

// topicColumns matches the cells of a topic's row.
func topicColumns() []ui.Column {
	return []ui.Column{
		{},                     // number
		{Tight: true, Drop: 9}, // checks
		{Tight: true, Name: true, Flex: 18},
		{Drop: 6},              // draft, or review
		{Drop: 4},              // branch
		{Drop: 3},              // author
		{Drop: 7},              // the worktree that holds it
		{Right: true, Drop: 1}, // age
	}
}

// The details have the whole of what these widths cut, so that one long name does not push a column off the screen.
const widestBranch, widestAuthor, widestHolder = 13, 8, 13

// row leaves out the branch where the title needs the room.
func (t topic) row(width int, withBranch bool) ui.Row[topic] {
	var where, branch ui.Text
	stretch := max(width-80, 0) / 5
	holder := t.holder()
	if holder.Path != "" {
		mark := t.in.agentMark(holder.Path)
		if mark == nil {
			mark = ui.Info.Text("→")
		}
		where = ui.Join(" ", mark, cut(ui.Info.Text(holder.Name), widestHolder-2+stretch))
	}
	if withBranch && holder.Name == t.branch() {
		branch, where = where, nil
	} else if withBranch {
		branch = cut(ui.Dim.Text(t.branch()), widestBranch+stretch)
	}
	number := "#" + strconv.Itoa(t.Number)
	return ui.Row[topic]{ID: t.id(), Value: t,
		Cells: []ui.Text{
			ui.Dim.Text(number), ui.ChecksMark(t.Checks), ui.Plain.Text(t.Title), ui.ReviewMark(*t.PR),
			branch, cut(ui.Dim.Text(t.Author), widestAuthor+stretch/2), where, ui.Dim.Text(text.Age(t.Updated)),
		},
		// Scattered letters would match almost any title or long branch, and leave the counts meaningless.
		Search: number,
		Body:   strings.Join([]string{t.Title, t.branch(), t.Author, holder.Name, ui.ReviewMark(*t.PR).String(), string(t.Checks)}, "\n"),
	}
}

// facts is everything about it but its title and text.
func (t topic) facts() ui.Text {
	var facts []ui.Text
	if holder := t.holder(); holder.Path != "" {
		facts = append(facts, ui.Info.Text("in "+holder.Name), t.in.agentWords(holder.Path))
	}
	facts = append(facts, ui.Plain.Text(t.Author))
	if t.isPR {
		facts = append(facts, ui.Plain.Text(t.branch()+" → "+t.Base))
	}
	if t.Draft {
		facts = append(facts, ui.Dim.Text("draft"))
	}
	if t.Checks != "" {
		facts = append(facts, ui.Plain.Text("checks "+string(t.Checks)))
	}
	return ui.Join(" · ", append(facts, ui.Plain.Text(string(t.Review)))...)
}

// topicsPage is what the Pull Requests view and the source picker share.
type topicsPage struct{ page[topic] }

func newTopicsPage(b *board, name string) topicsPage {
	return topicsPage{page: newPage[topic](b, name, topicColumns()...)}
}

// build sets the rows, given each repository's own. No list is left empty without a word on why.
func (p *topicsPage) build(width int, empty string, rowsOf func(*repoState) []ui.Row[topic]) {
	if !p.stale(width, topicsAge) {
		return
	}
	var rows []ui.Row[topic]
	for _, r := range p.scope {
		var remark ui.Text
		switch {
		case r.work.OffGitHub() && len(p.scope) > 1:
			remark = ui.Dim.Text("not on GitHub: " + string(r.work.Problem.Kind))
		case r.work.Problem != nil:
			p.notice(r, ui.Warn, r.work.Notice())
			remark = ui.Warn.Text(string(r.work.Problem.Kind))
		case r.work.At.IsZero():
			remark = ui.Dim.Text(r.work.Notice())
		}
		var own []ui.Row[topic]
		if !r.work.At.IsZero() {
			own = rowsOf(r)
		}
		if len(own) == 0 && remark == nil {
			remark = ui.Dim.Text(empty + " in " + r.work.Value.Repo.String() + ".")
		}
		if p.Empty = nil; r.work.Problem == nil {
			p.Empty = []ui.Text{remark}
		}
		rows = append(append(rows, p.heading(r, remark)...), own...)
	}
	p.setRows(rows)
}

func (p *topicsPage) prRows(r *repoState, withBranch bool) []ui.Row[topic] {
	rows := make([]ui.Row[topic], len(r.work.Value.PRs))
	for i := range rows {
		rows[i] = topic{&r.work.Value.PRs[i], true, r}.row(p.width, withBranch)
	}
	return rows
}

// freshness gives the age of the oldest answer on screen, and how much of it has come.
func (p *topicsPage) freshness(counts func(github.Work) (loaded, total int)) ui.Text {
	var oldest time.Time
	var loaded, total int
	var doing string
	for _, r := range p.scope {
		if r.work.At.IsZero() {
			continue
		}
		if oldest.IsZero() || r.work.At.Before(oldest) {
			oldest = r.work.At
		}
		have, of := counts(r.work.Value)
		if loaded, total = loaded+have, total+of; r.work.Loading || time.Now().After(r.work.Due) {
			doing = "refreshing…"
		}
	}
	switch {
	case oldest.IsZero():
		return nil
	case loaded < total && doing != "":
		doing = fmt.Sprintf("%d of %d loaded…", loaded, total)
	case loaded < total:
		doing = fmt.Sprintf("only %d of %d", loaded, total)
	}
	return ui.Join(" · ", ui.Dim.Text("as of "+text.Age(oldest)+" ago"), ui.Dim.Text(doing))
}

func (p *topicsPage) topicKeys(enterHelp string, own ...ui.Key) []ui.Key {
	return p.keys(append([]ui.Key{
		p.onRow(ui.Key{Keys: "enter", Footer: "start", Menu: "Start or jump", Help: enterHelp}, nil, p.start),
		p.onRow(ui.Key{Keys: "o", Footer: "browser", Menu: "Open on GitHub", Help: "Open it in the browser, or copy its URL where there is none"}, nil, func(t topic) { p.browse(t.URL) }),
		p.onRow(ui.Key{Keys: "y", Footer: "copy", Menu: "Copy the URL", Help: "Copy its URL"}, nil, func(t topic) { p.host.Copy(t.URL, "the URL") }),
	}, own...)...)
}

func (b *board) start(t topic) {
	if b.starting || b.jumpInto(t.holder().Path) {
		return
	}
	request := spawn.Request{
		Dir: t.in.repo.Root(), Topic: &spawn.Topic{Ref: t.Ref(), IsPR: t.isPR}, Worktree: &spawn.Worktree{},
		Place: tmuxctl.Place{Target: b.host.Caller.Pane},
	}
	var result spawn.Result
	b.starting = true
	b.host.Change(fmt.Sprintf("Starting on #%d", t.Number), func(func(string)) (err error) {
		result, err = spawn.Start(request)
		return err
	}, func(err error) {
		b.starting = false
		if b.relist(); !b.host.AskTrust(err, func() { b.start(t) }) && !b.host.Fail(err) {
			b.host.Arrive(result)
		}
	})
}
