package config_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccmux/internal/config"
	"ccmux/internal/testenv"
)

func TestManualListsEverySetting(t *testing.T) {
	testenv.GeneratedPage(t, "../../docs/settings.md", reference(t))
}

func reference(t *testing.T) string {
	defaults := config.Defaults()
	var out strings.Builder
	var listed []string
	heading := "none yet"
	for _, key := range defaults.Keys() {
		table, name, value := "", key.Name, "`"+defaults.Get(key)+"`"
		if dot := strings.LastIndex(name, "."); dot >= 0 {
			table, name = name[:dot], name[dot+1:]
		}
		variable := key.Variable()
		if kind, entry, nested := strings.Cut(table, "."); nested && (kind == "agents" || kind == "providers") {
			table, value = kind+".NAME", ""
			variable = strings.Replace(variable, strings.ToUpper(entry), "NAME", 1)
		}
		if slices.Contains(listed, table+"."+name) {
			continue
		}
		listed = append(listed, table+"."+name)
		if key.Doc() == "" {
			t.Errorf("%s has no doc tag", key.Name)
		}
		if table != heading {
			heading = table
			title := "Top level"
			if table != "" {
				title = "`[" + table + "]`"
			}
			fmt.Fprintf(&out, "\n### %s\n\n| Key | Default | Meaning |\n|---|---|---|\n", title)
		}
		fmt.Fprintf(&out, "| `%s` | %s | %s |\n", name, value, strings.ReplaceAll(meaning(key, variable), "|", `\|`))
	}
	return out.String()
}

func meaning(key config.Key, variable string) string {
	said := key.Doc()
	if choices := key.Choices(); len(choices) > 0 {
		said += " One of `" + strings.Join(choices, "`, `") + "`."
	}
	if variable != "" {
		said += " Variable: `" + variable + "`."
	}
	return said + map[string]string{"yes": " *Shared.*", "trusted": " *Shared, once trusted.*"}[key.Shared()]
}
