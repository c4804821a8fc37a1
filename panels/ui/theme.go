package ui

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"

	"ccmux/internal/config"
)

// Tone is what a piece of text means. The theme gives it a look.
type Tone int

// The tones.
const (
	Plain    Tone = iota
	Dim           // what can be passed over
	Strong        // names and titles
	Accent        // the cursor, keys and the current tab
	Good          // done, passing
	Warn          // waiting, uncommitted
	Bad           // failed
	Info          // working
	Captured      // another program's output, in the Span's own Style
	tones
)

// Theme gives each tone its style.
type Theme struct {
	styles     [tones]tcell.Style
	selection  tcell.Color
	colourless bool
}

// palette lists text, background, selection, dim, accent, good, warn, bad and info.
func palette(name string) string {
	switch name {
	case "catppuccin":
		return "#cdd6f4 #1e1e2e #313244 #9399b2 #cba6f7 #a6e3a1 #f9e2af #f38ba8 #89b4fa"
	case "catppuccin-light":
		return "#4c4f69 #eff1f5 #dce0e8 #6c6f85 #8839ef #40a02b #df8e1d #d20f39 #1e66f5"
	case "gruvbox":
		return "#ebdbb2 #282828 #3c3836 #a89984 #8ec07c #b8bb26 #fabd2f #fb4934 #83a598"
	case "gruvbox-light":
		return "#3c3836 #fbf1c7 #ebdbb2 #7c6f64 #427b58 #79740e #b57614 #9d0006 #076678"
	case "nord":
		return "#d8dee9 #2e3440 #3b4252 #8f9bb3 #88c0d0 #a3be8c #ebcb8b #bf616a #81a1c1"
	default:
		return "default default default default cyan green yellow red blue"
	}
}

// NewTheme is the chosen theme with the user's own colours over it.
func NewTheme(settings config.Picker) (Theme, error) {
	own := settings.Colors
	overrides := []struct{ key, value string }{
		{"text", own.Text}, {"background", own.Background}, {"selection", own.Selection}, {"dim", own.Dim},
		{"accent", own.Accent}, {"good", own.Good}, {"warn", own.Warn}, {"bad", own.Bad}, {"info", own.Info},
	}
	colours := map[string]tcell.Color{}
	// tcell drops colours by itself, but then shows the darker ones in reverse video.
	colourless := os.Getenv("NO_COLOR") != ""
	var err error
	for i, builtIn := range strings.Fields(palette(settings.Theme)) {
		key, value := overrides[i].key, overrides[i].value
		colour, ok := parseColour(cmp.Or(value, builtIn))
		if !ok {
			err = fmt.Errorf("picker.colors.%s: %q is not a colour; use a name such as red, a number up to 255, or #rrggbb", key, value)
			colour, _ = parseColour(builtIn)
		}
		if !colourless {
			colours[key] = colour
		}
	}
	base := tcell.StyleDefault.Foreground(colours["text"]).Background(colours["background"])
	return Theme{selection: colours["selection"], colourless: colourless, styles: [tones]tcell.Style{
		Plain:  base,
		Dim:    base.Foreground(colours["dim"]).Dim(colours["dim"] == tcell.ColorDefault),
		Strong: base.Bold(true),
		Accent: base.Foreground(colours["accent"]).Bold(true),
		Good:   base.Foreground(colours["good"]),
		Warn:   base.Foreground(colours["warn"]),
		Bad:    base.Foreground(colours["bad"]),
		Info:   base.Foreground(colours["info"]),
	}}, err
}

// parseColour reads the eight basic names as the terminal's own colours, as tmux does.
func parseColour(name string) (tcell.Color, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	for i, basic := range strings.Fields("black red green yellow blue magenta cyan white") {
		switch name {
		case basic:
			return tcell.PaletteColor(i), true
		case "bright" + basic:
			return tcell.PaletteColor(i + 8), true
		}
	}
	if n, err := strconv.ParseUint(name, 10, 8); err == nil {
		return tcell.PaletteColor(int(n)), true
	}
	colour := tcell.GetColor(name)
	return colour, colour != tcell.ColorDefault || name == "default"
}

// faded is for what lies behind a dialog.
func (t *Theme) faded() *Theme {
	faded := *t
	for tone := range faded.styles {
		faded.styles[tone] = t.styles[Dim]
	}
	return &faded
}

func (t *Theme) style(span Span, selected bool) tcell.Style {
	style := t.styles[span.Tone]
	switch {
	case span.Tone == Captured && t.colourless:
		return span.Style.Foreground(tcell.ColorDefault).Background(tcell.ColorDefault)
	case span.Tone == Captured:
		return span.Style
	case !selected:
		return style
	case t.selection == tcell.ColorDefault:
		return style.Dim(false).Bold(span.Tone != Dim)
	default:
		return style.Background(t.selection)
	}
}
