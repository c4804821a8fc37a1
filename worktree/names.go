package worktree

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A branch and its lock are files, whose names end at 255 bytes.
	longestName = 200
	longestSlug = 40
	slugWords   = 5
)

// CheckName says why a name cannot be that of a worktree and its branch.
func CheckName(name string) error {
	if name == "" {
		return errors.New("a worktree needs a name")
	}
	fault := nameFault(name)
	if fault == "" {
		return nil
	}
	advice := "choose another"
	if slug := Slug(name); slug != "" && slug != name {
		advice = "try " + slug
	}
	return fmt.Errorf("%.60q cannot name a worktree: %s; %s", name, fault, advice)
}

// nameFault holds git's rules for a branch, so that a dialog can check each keystroke without running it.
func nameFault(name string) string {
	switch {
	case len(name) > longestName:
		return fmt.Sprintf("it is longer than %d bytes", longestName)
	case name == "HEAD", name == "@", strings.HasPrefix(name, "refs/"):
		return "git keeps that name for itself"
	case name[0] == '-':
		return "it starts with a dash"
	case strings.HasSuffix(name, "."):
		return "it ends with a dot"
	case !utf8.ValidString(name), strings.ContainsFunc(name, unicode.IsControl):
		return "it holds a character that cannot be shown"
	}
	for _, banned := range []string{" ", "~", "^", ":", "?", "*", "[", `\`, "..", "@{"} {
		if strings.Contains(name, banned) {
			return fmt.Sprintf("git allows no %q in a branch", banned)
		}
	}
	for part := range strings.SplitSeq(name, "/") {
		switch {
		case part == "":
			return "a slash must stand between two words"
		case part[0] == '.':
			return "it, or a part of it, starts with a dot"
		case strings.HasSuffix(part, ".lock"):
			return "it, or a part of it, ends with .lock"
		}
	}
	return ""
}

// Slug makes a name from the first words of a prompt or a title. It is empty if there are none.
func Slug(words string) string {
	opening := strings.ToLower(words[:min(len(words), 1024)])
	opening = strings.NewReplacer("'", "", "’", "").Replace(opening)
	slug := ""
	for i, word := range strings.FieldsFunc(opening, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.Mn, unicode.Mc) }) {
		if i == 0 {
			slug = strings.ToValidUTF8(word[:min(len(word), longestSlug)], "")
			continue
		}
		if i == slugWords || len(slug)+1+len(word) > longestSlug {
			break
		}
		slug += "-" + word
	}
	return slug
}
