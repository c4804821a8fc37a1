package picker

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccmux/internal/config"
	"ccmux/internal/testenv"
	"ccmux/panels/ui"
)

func installed() *ui.Host {
	host := &ui.Host{Config: config.Defaults()}
	Install(host)
	return host
}

func manual() string {
	host := installed()
	everywhere := append(ui.NewList[int](host).Keys(), host.CommonKeys()...)
	page := table("Everywhere", everywhere)
	for _, name := range host.Names() {
		title, keys := host.KeysOf(name)
		page += table(title, slices.DeleteFunc(keys, func(key ui.Key) bool {
			return slices.ContainsFunc(everywhere, func(common ui.Key) bool { return common.Keys == key.Keys && common.Help == key.Help })
		}))
	}
	return page
}

func table(title string, keys []ui.Key) string {
	rows := "\n## " + title + "\n\n| Key | Action |\n|---|---|\n"
	for _, key := range keys {
		label := key.Label()
		if key.Keys != "" {
			label = "`" + strings.ReplaceAll(label, " ", "` `") + "`"
		}
		if key.Help != "" {
			rows += fmt.Sprintf("| %s | %s |\n", label, key.Help)
		}
	}
	return rows
}

func TestTheManualListsTheKeysAsTheyAre(t *testing.T) {
	testenv.GeneratedPage(t, "../docs/keys.md", manual())
}

func TestNoKeyIsBoundTwiceInAViewOrLeftOutOfTheHelp(t *testing.T) {
	host := installed()
	for _, name := range host.Names() {
		_, keys := host.KeysOf(name)
		bound := map[string]bool{}
		for _, key := range keys {
			for _, press := range strings.Fields(key.Keys) {
				if bound[press] || key.Help == "" {
					t.Errorf("%s: %q is bound twice, or has no help", name, press)
				}
				bound[press] = true
			}
		}
	}
}
