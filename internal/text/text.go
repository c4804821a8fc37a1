// Package text reads the files that people type, and words things the same
// way on the command line and on every screen.
package text

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// largestFile also ends the reading of a committed symlink to /dev/zero.
const largestFile = 64 << 20

// ReadFile returns a hand-edited file as UTF-8 with LF line ends.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, largestFile+1))
	if err != nil {
		return "", err
	}
	if len(raw) > largestFile {
		return "", fmt.Errorf("%s is over %d MiB, which is too large to read; shorten or remove it", path, largestFile>>20)
	}
	decoded, err := Decode(raw)
	if err != nil {
		return "", fmt.Errorf("read %s: %w", path, err)
	}
	return decoded, nil
}

// Decode is ReadFile for bytes that have been read already, as from a pipe.
func Decode(raw []byte) (string, error) {
	decoded, _, err := transform.Bytes(encoding.BOMOverride(transform.Nop), raw)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)), err
}

// Decoded reads text as UTF-8 without a byte order mark, and changes nothing else.
func Decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, encoding.BOMOverride(transform.Nop))
}

// Plain makes foreign text safe to print: it keeps line breaks and tabs, and
// drops whatever could move the cursor or reorder the line.
func Plain(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, s)
}

// Line is Plain on a single line, with runs of white space folded.
func Line(s string) string {
	return strings.Join(strings.Fields(Plain(s)), " ")
}

// Clip cuts s to at most limit bytes, on a character boundary, and marks the cut.
func Clip(s string, limit int) string {
	const mark = "…"
	if len(s) <= limit {
		return s
	}
	if limit < len(mark) {
		return ""
	}
	return strings.ToValidUTF8(s[:limit-len(mark)], "") + mark
}

// Count gives "1 file" or "3 files".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "ry"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Size gives a number of bytes in its largest unit: "12 B", "3.4 MB".
func Size(bytes int64) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	amount, units := float64(bytes)/1024, "KMGT"
	for ; amount >= 1024 && len(units) > 1; units = units[1:] {
		amount /= 1024
	}
	return fmt.Sprintf("%.1f %cB", amount, units[0])
}

// Some lists the first few names and counts the rest: "a, b and 3 more".
func Some(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// Age gives the time since t in its largest unit ("12s", "3d"), and nothing
// for a time that is not known.
func Age(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	switch d := max(time.Since(t), 0); {
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 24*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d/(24*time.Hour))
	}
}

// Tilde shortens a path under the home directory, for display.
func Tilde(path string) string {
	if home := os.Getenv("HOME"); len(home) > 1 && Within(path, home) {
		return filepath.Join("~", strings.TrimPrefix(path, filepath.Clean(home)))
	}
	return path
}

// ExpandHome turns a leading ~ into the home directory.
func ExpandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(os.Getenv("HOME"), path[1:])
	}
	return path
}

// Within reports whether path is dir or lies beneath it. It compares the
// spelling only, so resolve symlinks in both first.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, "/"))
	return ok && dir != "" && (rest == "" || rest[0] == '/')
}

// Quote writes words so that sh, bash, zsh and fish all read them back as they are.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || word[0] == '=' || strings.ContainsFunc(word, needsQuoting) {
			// fish reads a backslash inside single quotes, so it goes outside them.
			quoted[i] = "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func needsQuoting(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@+,=", r)
}
