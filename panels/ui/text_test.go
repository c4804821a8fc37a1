package ui

import (
	"slices"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"pgregory.net/rapid"

	"ccmux/internal/config"
)

// paint draws on a screen of some size and returns its lines.
func paint(t testing.TB, width, height int, draw func(Canvas)) []string {
	t.Helper()
	screen := tcell.NewSimulationScreen("UTF-8")
	if err := screen.Init(); err != nil {
		t.Fatal(err)
	}
	defer screen.Fini()
	screen.SetSize(width, height)
	draw(Canvas{Rect: Rect{Width: width, Height: height}, screen: screen, theme: &Theme{}})
	lines := make([]string, height)
	for y := range height {
		for x := 0; x < width; {
			cell, _, columns := screen.Get(x, y)
			lines[y] += cell
			x += max(columns, 1)
		}
		lines[y] = strings.TrimRight(lines[y], " ")
	}
	return lines
}

func expectLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestTextStaysTextAndIsMeasuredInColumnsF47(t *testing.T) {
	for _, c := range []struct {
		text  string
		width int
		want  string
	}{
		{"[WIP] fix a[i] [:::https://x/y]", 40, "[WIP] fix a[i] [:::https://x/y]"},
		{"a\x1b[2Jb\u202ec\nd", 40, "a[2Jbc d"},
		{"exactly", 7, "exactly"},
		{"exactly!", 7, "exactl…"},
		{"日本語の題名", 6, "日本…"},
		{"日本語の題名", 7, "日本語…"},
		{"👩‍👩‍👧👩‍👩‍👧👩‍👩‍👧", 5, "👩‍👩‍👧👩‍👩‍👧…"},
		{"日本", 1, "…"},
	} {
		expectLines(t, paint(t, c.width, 1, func(canvas Canvas) { canvas.Print(0, 0, Plain.Text(c.text)) }), c.want)
	}
}

func TestWrapLosesNothingAndFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.StringOf(rapid.SampledFrom([]rune("ab  日é/"))).Draw(t, "text")
		width := rapid.IntRange(3, 30).Draw(t, "width")
		all := ""
		for _, line := range Wrap([]Text{Plain.Text(typed)}, width) {
			if all += line.String(); line.Width() > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
		if strings.ReplaceAll(all, " ", "") != strings.ReplaceAll(typed, " ", "") {
			t.Fatalf("%q became %q", typed, all)
		}
	})
}

func TestWrapHangsUnderAnIndentOrASecondColumn(t *testing.T) {
	for line, want := range map[string]string{
		"one two three four five six":   "five six",
		" one two three four five six":  " five six",
		"x   one two three four five":   "    four five",
		"one two  three four five, six": "five, six",
	} {
		if got := Wrap([]Text{Plain.Text(line)}, 20)[1].String(); got != want {
			t.Errorf("%q carried over %q, want %q", line, got, want)
		}
	}
}

func TestParseSGR(t *testing.T) {
	plain := tcell.StyleDefault
	for _, c := range []struct {
		output, text string
		last         tcell.Style
	}{
		{"\x1b[32m[ok] a[i]", "[ok] a[i]", plain.Foreground(tcell.PaletteColor(2))},
		{"\x1b[4ma\x1b[mb", "ab", plain},
		{"\x1b[38;5;200;48;5;17;1mx", "x", plain.Foreground(tcell.PaletteColor(200)).Background(tcell.PaletteColor(17)).Bold(true)},
		{"\x1b[38:2::1:2:3mx", "x", plain.Foreground(tcell.NewRGBColor(1, 2, 3))},
		{"\x1b[58;2;1;2;3;97mx", "x", plain.Foreground(tcell.PaletteColor(15))},
		{"\x1b[7mfirst\nsecond", "second", plain.Reverse(true)},
		{"\x1b]8;;https://x\alink\x1b]8;;\x1b\\ after", "link after", plain},
		{"a\x1b[2J\x1b(Bb\x1b[38;5mc\x1b[", "abc", plain},
		{"ab\tc\td", "ab      c       d", plain},
	} {
		lines := ParseSGR(c.output)
		if line := lines[len(lines)-1]; line.String() != c.text || line[len(line)-1].Style != c.last {
			t.Errorf("%q gave %q, ending in %v; want %q, ending in %v", c.output, line, line[len(line)-1].Style, c.text, c.last)
		}
	}
}

func TestEveryThemeThatTheSettingsOfferHasItsOwnColours(t *testing.T) {
	t.Setenv("NO_COLOR", "")
	key, err := config.Find("picker.theme")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[Theme]string{}
	for _, name := range key.Choices() {
		theme, err := NewTheme(config.Picker{Theme: name})
		if err != nil || seen[theme] != "" {
			t.Errorf("%s: error %v, same as %q", name, err, seen[theme])
		}
		seen[theme] = name
	}
}

func TestColoursAsUsersTypeThem(t *testing.T) {
	t.Setenv("NO_COLOR", "")
	for typed, want := range map[string]tcell.Color{
		"Red": tcell.PaletteColor(1), "brightblue": tcell.PaletteColor(12), "208": tcell.PaletteColor(208),
		"#FF8000": tcell.NewRGBColor(255, 128, 0), "default": tcell.ColorDefault,
	} {
		theme, err := NewTheme(config.Picker{Theme: "nord", Colors: config.Colors{Selection: " " + typed + " "}})
		if err != nil || theme.selection != want {
			t.Errorf("%q gave %v, %v", typed, theme.selection, err)
		}
	}
	if _, err := NewTheme(config.Picker{Colors: config.Colors{Bad: "redd"}}); err == nil || !strings.Contains(err.Error(), "picker.colors.bad") {
		t.Errorf("a misspelt colour gave %v", err)
	}
}
