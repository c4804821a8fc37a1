package panels

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"

	"ccmux/agent"
	"ccmux/panels/ui"
	"ccmux/workflow/flow"
	"ccmux/worktree"
)

const (
	turnsShown = 50
	logShown   = 128 << 10
)

// flowReader is a node's conversation or log, on the whole screen.
type flowReader struct {
	title string
	read  func() ([]ui.Text, error)
	// follows has it read again as the graph is.
	follows, loading bool

	pane ui.Pane
	// lines are wrapped once for a width, not at every paint.
	lines []ui.Text
	width int
}

func (r *flowReader) load(host *ui.Host) {
	if r.loading {
		return
	}
	r.loading = true
	ui.Load(host, r.read, func(lines []ui.Text, err error) {
		if r.loading, r.lines, r.width = false, lines, 0; err != nil {
			r.lines = append(r.lines, ui.Bad.Lines(err.Error())...)
		}
	})
}

func (r *flowReader) draw(c ui.Canvas) {
	if r.width != c.Width {
		r.width, r.pane.Lines = c.Width, ui.Wrap(r.lines, c.Width-2)
	}
	c.Rule(0, ui.Strong.Text(r.title))
	r.pane.Draw(c.Sub(1, 1, c.Width-2, c.Height-1))
}

func (r *flowReader) keys() []ui.Key {
	scroll := func(lines int) func() { return func() { r.pane.Scroll(lines) } }
	return []ui.Key{
		{Keys: "j down", Footer: "down", Help: "Scroll down", Do: scroll(1)},
		{Keys: "k up", Footer: "up", Help: "Scroll up", Do: scroll(-1)},
		{Keys: "pgdn ctrl-f ctrl-d space", Help: "Go down a page", Do: func() { r.pane.Page(1) }},
		{Keys: "pgup ctrl-b ctrl-u", Help: "Go up a page", Do: func() { r.pane.Page(-1) }},
		{Keys: "g home", Help: "Go to the top", Do: scroll(-math.MaxInt32)},
		{Keys: "G end", Help: "Go to the end", Do: scroll(math.MaxInt32)},
	}
}

func (v *flowView) show(r *flowReader) {
	v.SetFilter("") // it would take Esc for itself
	v.reader = r
	r.load(v.host)
}

// readNode shows a sealed node's commits and conversation.
func (v *flowView) readNode(s flow.State) {
	f, facts := v.flow, v.details(&s)
	v.show(&flowReader{title: s.ID + " " + s.Name(), read: func() ([]ui.Text, error) {
		lines := append(slices.Clone(facts), nil)
		if s.Commit != "" {
			commits, err := f.Commits(&s.Node)
			if err != nil {
				return lines, err
			}
			lines = append(append(lines, ui.Plain.Lines(commits)...), nil)
		}
		if s.Summary != "" {
			lines = append(append(lines, ui.Plain.Lines(s.Summary)...), nil)
		}
		return appendConversation(lines, s)
	}})
}

func appendConversation(lines []ui.Text, s flow.State) ([]ui.Text, error) {
	transcripts := s.Transcripts()
	if s.Conversation == "" {
		return append(lines, ui.Dim.Text("It had no conversation.")), nil
	} else if len(transcripts) == 0 {
		return append(lines, ui.Dim.Text("No transcript of its conversation is stored.")), nil
	}
	for _, transcript := range transcripts {
		turns, err := agent.LastTurns(transcript, turnsShown)
		if err != nil {
			return lines, err
		}
		if len(turns) == turnsShown {
			lines = append(lines, ui.Dim.Text("Earlier turns are in "+transcript), nil)
		}
		for _, turn := range turns {
			lines = append(append(lines, ui.Accent.Lines("> "+turn.Prompt)...), ui.Plain.Lines(turn.Reply)...)
			lines = append(lines, nil)
		}
	}
	return lines, nil
}

func (v *flowView) readLog(s flow.State) {
	path := v.flow.LogPath(s.ID)
	v.show(&flowReader{title: "log of " + s.ID, follows: true, pane: ui.Pane{Tail: true}, read: func() ([]ui.Text, error) {
		file, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) {
			return ui.Dim.Lines("No job ran."), nil
		} else if err != nil {
			return nil, err
		}
		defer file.Close()
		_, _ = file.Seek(-logShown, io.SeekEnd) // a shorter file is read from its start
		tail, err := io.ReadAll(file)
		return ui.ParseSGR(string(tail)), err
	}})
}

func (v *flowView) review(s flow.State) {
	var diff worktree.Diff
	v.change("Comparing "+s.ID, func(f flow.Flow) (_ *flow.Node, err error) {
		if diff, err = f.Review(&s.Node); err != nil {
			diff.Close()
		}
		return nil, err
	}, func(*flow.Node) {
		defer diff.Close()
		v.host.Page(diff.Git, diff.Args...)
	})
}
