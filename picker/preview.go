package picker

import (
	"context"
	"slices"
	"strings"
	"time"

	"ccmux/agent/session"
	"ccmux/panels/ui"
	"ccmux/tmuxctl"
)

const (
	previewEvery = 250 * time.Millisecond
	// afterKey gives the agent a moment to draw its answer to a key.
	afterKey       = 20 * time.Millisecond
	previewHistory = 200
	// lookedAfter keeps a cursor that is only passing from clearing a done flag.
	lookedAfter = time.Second
)

// preview shows the selected session's pane, and passes keys to it.
type preview struct {
	host *ui.Host
	open bool
	pane ui.Pane

	session session.Session
	since   time.Time // when it came on screen, or zero once its result is marked as looked at
	cancel  context.CancelFunc
	typed   chan struct{}

	typing bool
	// sent is closed when every key so far has been sent.
	sent chan struct{}
}

// shows reports whether the user is typing into a session, which must then stay in the list.
func (p *preview) shows(s session.Session) bool { return p.typing && p.session.ID == s.ID }

func (p *preview) stop() {
	if p.cancel != nil {
		p.cancel()
	}
	p.session, p.cancel, p.typing, p.pane.Lines = session.Session{}, nil, false, nil
	p.pane.Rewind()
}

// follow makes the preview show a session, or with the zero one nothing.
func (p *preview) follow(shown context.Context, s session.Session) {
	if !p.open {
		s = session.Session{}
	}
	if s.ID != p.session.ID {
		if p.stop(); s.ID != "" {
			var following context.Context
			following, p.cancel = context.WithCancel(shown)
			typed := make(chan struct{}, 1)
			p.typed = typed
			p.host.Go(func() { p.poll(following, s.Pane.ID, typed) })
		}
	}
	if s.Done && (s.ID != p.session.ID || !p.session.Done) {
		p.since = time.Now()
	}
	p.session = s
	if s.Done && !p.since.IsZero() && time.Since(p.since) > lookedAfter {
		p.since = time.Time{}
		markLooked(p.host, s)
	}
}

func (p *preview) poll(following context.Context, pane string, typed <-chan struct{}) {
	last := "\x00"
	for following.Err() == nil {
		screen, err := tmuxctl.Capture{Colour: true, History: previewHistory}.Screen(pane)
		if screen != last {
			// An agent that keeps its prompt at the foot of a tall pane would leave a short preview all blank.
			lines := slices.CompactFunc(ui.ParseSGR(screen), func(a, b ui.Text) bool { return strings.TrimSpace(a.String()+b.String()) == "" })
			if last = screen; err != nil {
				lines = ui.Bad.Lines(err.Error())
			}
			p.host.Post(func() {
				if following.Err() == nil {
					p.pane.Lines = lines
				}
			})
		}
		select {
		case <-following.Done():
		case <-time.After(previewEvery):
		case <-typed:
			time.Sleep(afterKey)
		}
	}
}

func (p *preview) draw(c ui.Canvas) {
	var title ui.Text
	switch {
	case p.typing:
		title = ui.Warn.Text("typing into " + p.session.String())
	case p.session.ID != "":
		title = ui.Dim.Text(p.session.String())
	}
	c.Rule(0, title)
	p.pane.Draw(c.Sub(1, 1, c.Width-1, c.Height))
}

func markLooked(host *ui.Host, s session.Session) {
	host.Go(func() {
		err := session.MarkLooked(s)
		host.Post(func() {
			host.Fail(err)
			host.Relook()
		})
	})
}
