package main

import (
	"os"
	"path/filepath"
	"strings"

	"ccmux/internal/testenv"
)

// draw captures the real screens, and has charmbracelet/freeze render them.
func draw(w *testenv.World, shop, dir string) {
	dir, err := filepath.Abs(dir)
	w.Must(err)
	w.Must(os.MkdirAll(dir, 0o755))
	w.Link("freeze")
	save := func(name string, screen *testenv.Screen, texts ...string) {
		screen.WaitFor(texts...)
		render := w.Command(w.Home, "freeze", "--language", "ansi", "--font.family", "DejaVu Sans Mono,Menlo,Consolas,monospace",
			"--padding", "16", "--border.radius", "6", "--output", filepath.Join(dir, name+".svg"))
		// freeze knows a full reset, but not the return to the default colour.
		render.Stdin = strings.NewReader(strings.ReplaceAll(screen.Coloured(), "\x1b[39m", "\x1b[0m"))
		w.Must(render.Run())
	}

	w.Tmux("set-option", "-g", "status", "off")
	terminal := w.Attach("demo", 104, 19)
	terminal.Press("C-b", "A")
	save("picker", terminal, "#106", "#105")
	terminal.Press("W")
	save("worktrees", terminal, "PR merged #100", "PR closed #104")
	terminal.Press("q")
	terminal.WaitGone("Worktrees")

	w.Ccmux(shop, "switch", "rate-limit")
	w.Ccmux(shop, "sidebar", "--width", "36")
	save("sidebar", terminal, "search-api", "proceed")
}
