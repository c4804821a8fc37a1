package tmuxctl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const (
	// layoutsOption holds two layouts of a window that has been given a sidebar:
	// the one to give back, and the one last seen with the sidebar in it.
	layoutsOption = "@ccmux-sidebar-layouts"
	// dismissed takes their place once the user has closed that window's sidebar.
	dismissed = "dismissed"
	// standIn is the sidebar's id in those, since the first is written before the pane exists.
	standIn = "%999999999"
	// roomToWork is what a sidebar leaves to the other panes, or else half of the window.
	roomToWork = 20
)

// tile is a pane, with what the sidebar must know of it and of its window.
type tile struct {
	Pane
	active, last   bool
	layout, record string
	wasInView      bool
}

var tileColumns = []column[tile]{
	{"#{pane_id}", func(t *tile, v string) { t.ID = v }},
	{"#{pane_pid}", func(t *tile, v string) { t.PID = number(v) }},
	{"#{window_id}", func(t *tile, v string) { t.WindowID = v }},
	{"#{pane_dead}", func(t *tile, v string) { t.Dead = v == "1" }},
	{watchedFormat, func(t *tile, v string) { t.Watched = v == "1" }},
	{sidebarFormat, func(t *tile, v string) { t.Sidebar = v == "1" }},
	{"#{window_zoomed_flag}", func(t *tile, v string) { t.Zoomed = v == "1" }},
	{"#{pane_active}", func(t *tile, v string) { t.active = v == "1" }},
	{"#{pane_last}", func(t *tile, v string) { t.last = v == "1" }},
	{"#{" + inViewOption + "}", func(t *tile, v string) { t.wasInView = v == "true" }},
	{"#{window_layout}", func(t *tile, v string) { t.layout = v }},
	{"#{" + layoutsOption + "}", func(t *tile, v string) { t.record = v }},
}

// window is its panes, in tmux's order.
type window []tile

func windows() ([]window, error) {
	tiles, err := list(command{"list-panes", "-a"}, tileColumns)
	var all []window
	seen := map[string]bool{}
	for _, t := range tiles {
		if seen[t.ID] { // grouped sessions and linked windows list a pane more than once
			continue
		}
		if seen[t.ID] = true; !seen[t.WindowID] {
			seen[t.WindowID], all = true, append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], t)
	}
	return all, err
}

func (w window) find(holds func(tile) bool) tile {
	if at := slices.IndexFunc(w, holds); at >= 0 {
		return w[at]
	}
	return tile{}
}

func (w window) sidebar() tile { return w.find(func(t tile) bool { return t.Sidebar }) }
func (w window) active() tile  { return w.find(func(t tile) bool { return t.active }) }

// neighbour is the pane, other than this one, that the user was last in.
func (w window) neighbour(pane string) string {
	others := slices.DeleteFunc(slices.Clone(w), func(t tile) bool { return t.ID == pane })
	return cmp.Or(others.active().ID, others.find(func(t tile) bool { return t.last }).ID, others.find(func(tile) bool { return true }).ID)
}

// own is the layout that the window would have with no sidebar. Unless the user
// has rearranged it since, that has the widths from before the sidebar came.
func (w window) own(now cell) cell {
	content := now.without(w.sidebar().ID).resized(down, now.size[down])
	before, with, _ := strings.Cut(w[0].record, " ")
	saved, ok := parseLayout(before)
	seen, _ := parseLayout(with)
	// When the window is resized or the sidebar ends, it is tmux that moves the dividers.
	unmoved := w.sidebar().ID == "" || seen.size[across] != now.size[across] || slices.Equal(content.dividers(), seen.without(standIn).dividers())
	if ok && unmoved && content.sameShape(saved) {
		return content.withWidthsOf(saved)
	}
	return content.resized(across, now.size[across])
}

func (w window) note(record string) command {
	return command{"set-option", "-w", "-t", w[0].WindowID, layoutsOption, record}
}

// arrange gives the window a layout. select-layout ignores the ids in it and deals
// out the panes in tmux's own order, which after a join-pane may be another.
func (w window) arrange(layout cell) []command {
	steps := []command{{"select-layout", "-t", w[0].WindowID, layout.String()}}
	wanted := slices.DeleteFunc(layout.panes(), func(pane string) bool { return pane == standIn })
	dealt := slices.DeleteFunc(slices.Clone(w), func(t tile) bool { return !slices.Contains(wanted, t.ID) })
	for i := range dealt {
		if at := slices.IndexFunc(dealt, func(t tile) bool { return t.ID == wanted[i] }); at > i {
			steps = append(steps, command{"swap-pane", "-d", "-s", dealt[i].ID, "-t", dealt[at].ID})
			dealt[i], dealt[at] = dealt[at], dealt[i]
		}
	}
	if active := w.active().ID; len(steps) > 1 && slices.Contains(wanted, active) {
		steps = append(steps, command{"select-pane", "-t", active})
	}
	return steps
}

// rezoom follows commands that end a zoom.
func (w window) rezoom() []command {
	if active := w.active(); active.Zoomed && !active.Sidebar {
		return []command{{"resize-pane", "-Z", "-t", active.ID}}
	}
	return nil
}

// tend gives the next step towards the window having its one sidebar, in its place and at its width.
func (w window) tend(s Sidebar) []command {
	sidebar, edge := w.sidebar(), w[0]
	if s.Right {
		edge = w[len(w)-1]
	}
	switch {
	case sidebar.ID == "" && w[0].record == "":
		return w.open(s)
	case sidebar.ID == "" && w[0].record == dismissed:
		return nil
	case sidebar.ID == "", sidebar.Dead:
		return w.close(dismissed)
	case sidebar.ID != edge.ID, len(w) == 1, w.find(func(t tile) bool { return t.Sidebar && t.ID != sidebar.ID }).ID != "":
		return w.close("") // the next round opens one afresh
	case sidebar.Zoomed:
		return nil
	}
	return w.fit(s)
}

// widthIn is the sidebar's width in a window, which is less than one where there is no room.
func (s Sidebar) widthIn(window int, content cell) int {
	return min(s.Width, max(window-1-roomToWork, window/2), window-1-content.least(across))
}

func (w window) open(s Sidebar) []command {
	now, ok := parseLayout(w[0].layout)
	width := s.Width
	if ok {
		width = s.widthIn(now.size[across], now)
	}
	if width < 1 {
		return nil
	}
	split := command{"split-window", "-dfhb", "-l", strconv.Itoa(width), "-t", w[0].ID, "-c", "/", "--", s.Program, "sidebar", railFlag}
	if s.Right {
		split[1] = "-dfh"
	}
	steps := []command{split, w.note(w[0].layout)}
	if ok {
		with := now.resized(across, now.size[across]-1-width).beside(standIn, width, s.Right)
		steps = append([]command{split, w.note(w[0].layout + " " + with.String())}, w.arrange(with)...)
	}
	return append(steps, w.rezoom()...)
}

func (w window) fit(s Sidebar) []command {
	sidebar := w.sidebar()
	now, ok := parseLayout(sidebar.layout)
	if !ok || !slices.Contains(now.panes(), sidebar.ID) {
		return nil
	}
	own := w.own(now)
	width := max(s.widthIn(now.size[across], own), 1)
	is, content := now.leaves()[slices.Index(now.panes(), sidebar.ID)].size, own
	if is == [2]int{width, now.size[down]} && own.size[across] == now.size[across] {
		content = now.without(sidebar.ID) // scaling there and back could move a border that the user has just placed
	}
	content = content.resized(across, now.size[across]-1-width)
	var steps []command
	if fitted := content.beside(sidebar.ID, width, s.Right); fitted.String() != sidebar.layout {
		steps = w.arrange(fitted)
	}
	// When the user's pane ends, tmux may hand its focus to the sidebar.
	before, _, _ := strings.Cut(sidebar.record, " ")
	if saved, _ := parseLayout(before); sidebar.active && len(saved.panes()) > len(own.panes()) {
		steps = append(steps, command{"select-pane", "-t", w.neighbour(sidebar.ID)})
	}
	if record := own.String() + " " + content.beside(standIn, width, s.Right).String(); record != sidebar.record {
		steps = append(steps, w.note(record))
	}
	return steps
}

// close takes the sidebar out, if it is still there, and gives the layout back.
func (w window) close(record string) []command {
	steps := []command{w.note(record)}
	if record == "" {
		steps[0] = command{"set-option", "-wu", "-t", w[0].WindowID, layoutsOption}
	}
	sidebar := w.sidebar()
	if sidebar.ID != "" {
		steps = append(steps, command{"kill-pane", "-t", sidebar.ID})
	} else if w[0].record == dismissed {
		return steps
	}
	if now, ok := parseLayout(w[0].layout); ok && len(w) > 1 {
		steps = append(steps, w.arrange(w.own(now).resized(across, now.size[across]))...)
	} else if sidebar.ID == "" {
		return steps
	}
	return append(steps, w.rezoom()...)
}

// apply runs the steps unless the window has changed since it was listed.
func (w window) apply(steps []command) error {
	var script []string
	for _, step := range steps {
		words := make([]string, len(step))
		for i, word := range step {
			words[i] = quoted(word)
		}
		script = append(script, strings.Join(words, " "))
	}
	checksum, _, _ := strings.Cut(w[0].layout, ",")
	unchanged := "#{&&:#{m:" + checksum + "*,#{window_layout}},#{==:#{window_zoomed_flag}," + map[bool]string{false: "0", true: "1"}[w[0].Zoomed] + "}}"
	_, err := run(command{"if-shell", "-F", "-t", w[0].WindowID, unchanged, strings.Join(script, " ; ")})
	return err
}
