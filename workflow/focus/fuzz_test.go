package focus

import (
	"slices"
	"strings"
	"testing"
)

func FuzzMemoryKeepsWhatIsAddedToIt(f *testing.F) {
	f.Add("# Memory\n\n## Principles\n- Stream large replies,\n  always\n\n## Decisions\n| a | b |\n\n## Open items\n- [x] Paging\n- [ ] Sorting\n")
	f.Add("**Principles:**\n1. One\n### Two\nTODO:\n- ~~three~~\n```\n## Open\n```\n<!-- four -->")
	f.Fuzz(func(t *testing.T, content string) {
		m, err := parseMemory(content + "\n\n# Principles\n\n- Keep it small\n\n# Open items\n\n- [ ] Paging\n- [x] Shipped at last\n")
		if err == nil && (!slices.Contains(m.principles, "Keep it small") || len(m.open) == 0 || m.open[len(m.open)-1] != "Paging") {
			t.Fatalf("got %q", m)
		}
	})
}

func FuzzNoReplyTalksItsWayToAPass(f *testing.F) {
	const met, unmet = "REQ-1: exists=yes substantive=yes wired=yes - route.go:1\n", "REQ-1: exists=yes substantive=no wired=yes - a stub\n"
	f.Add(met, "VERDICT: PASS")
	f.Add("- **REQ-1**: exists: `yes`, substantive: yes, wired: yes/no\n> VERDICT: FAIL", "```\n**Final verdict:** ✅ PASS\n```")
	b := brief{requirements: []Requirement{{ID: "REQ-1"}}}
	f.Fuzz(func(t *testing.T, before, after string) {
		for _, doubt := range []string{unmet, "VERDICT: CHANGES\n"} {
			if reply := before + "\n" + doubt + after; b.judge(reply).Verdict == Pass {
				t.Fatalf("%q passed", reply)
			}
		}
		reply := before + "\n" + after
		said := strings.ToUpper(reply)
		if b.judge(reply).Verdict == Pass && (!strings.Contains(said, "PASS") || strings.Count(strings.ToLower(reply), "yes") < 3) {
			t.Fatalf("%q passed", reply)
		}
	})
}
