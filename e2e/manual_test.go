package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryLinkInTheManualResolves(t *testing.T) {
	t.Parallel()
	var (
		fenced      = regexp.MustCompile("(?ms)^ *```.*?^ *```")
		link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
		heading     = regexp.MustCompile(`(?m)^#+ +(.*)`)
		punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	)
	top, _ := filepath.Glob("../*.md")
	manual, _ := filepath.Glob("../docs/*.md")
	links, anchors := map[string][]string{}, map[string][]string{}
	for _, page := range slices.Concat(top, manual) {
		content, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		prose := fenced.ReplaceAllString(string(content), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			links[page] = append(links[page], match[1])
		}
		for _, match := range heading.FindAllStringSubmatch(prose, -1) {
			anchors[page] = append(anchors[page], strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
		}
	}

	for page, targets := range links {
		for _, target := range targets {
			if strings.Contains(target, "://") {
				continue
			}
			name, anchor, _ := strings.Cut(target, "#")
			path := page
			if name != "" {
				path = filepath.Join(filepath.Dir(page), name)
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s links to %s: %v", page, target, err)
			} else if anchor != "" && !slices.Contains(anchors[path], anchor) {
				t.Errorf("%s links to %s, which has no such heading", page, target)
			}
		}
	}
	for _, page := range manual {
		if !slices.Contains(links["../README.md"], strings.TrimPrefix(page, "../")) {
			t.Errorf("the README does not link to %s", page)
		}
	}
}
