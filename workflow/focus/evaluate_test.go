package focus

import (
	"strings"
	"testing"
)

func TestOnlyAWholeAndPlainReplyPasses(t *testing.T) {
	t.Parallel()
	const one, two = "REQ-1: exists=yes substantive=yes wired=yes - a.go:1\n", "REQ-2: exists=yes substantive=yes wired=yes - b.go:2\n"
	requirements := []Requirement{{ID: "REQ-1"}, {ID: "REQ-2"}}
	for reply, want := range map[string]Verdict{
		one + two + "VERDICT: PASS": Pass,
		"```\n" + one + "- **req-02** — Exists: Yes, Substantive: **yes**, Wired: yes.\r\n```\n## **Verdict:** pass.": Pass,
		one + two + "VERDICT: CHANGES REQUESTED":                                   Changes,
		one + two + "VERDICT: FAIL":                                                Fail,
		one + "VERDICT: PASS":                                                      Changes,
		one + "REQ-2: exists=yes substantive=yes wired=no\nVERDICT: PASS":          Changes,
		one + "REQ-2: exists=yes/no substantive=yes wired=yes\nVerdict:PASS":       Changes,
		"REQ-1: exists=no substantive=no wired=no\n" + one + two + "VERDICT: PASS": Changes,
		one + two + "VERDICT: FAIL\nVERDICT: PASS":                                 Fail,
		one + two + "VERDICT: PASS, if the tests are added":                        Fail,
		one + two + "VERDICT: not PASS":                                            Fail,
		one + two + "VERDICT: PASS?":                                               Fail,
		one + two + "I would say VERDICT: PASS":                                    Fail,
		one + two:                                                                  Fail,
		"":                                                                         Fail,
		brief{requirements: requirements}.prompt():                                 Fail,
	} {
		if got := judge(reply, requirements, nil); got.Verdict != want {
			t.Errorf("%.300q: got %+v, want %s", reply, got, want)
		}
	}
	if got := judge(one+two+"VERDICT: PASS", requirements, []string{"Task 2"}); got.Verdict != Changes || !strings.Contains(got.Overruled, "Task 2") {
		t.Errorf("with a failed command: %+v", got)
	}
}

func TestAGeneratedFileLeavesRoomInTheDiff(t *testing.T) {
	w, c := planned(t)
	w.Write(pathIn(c, "a.lock"), strings.Repeat("dependency\n", 200_000))
	w.Write(pathIn(c, "z.go"), "package z\n")
	w.Commit(c.Path, memoryFile, "a private note\n")
	s, err := newStage(c)
	w.Must(err)
	defer s.remove()
	tree, err := s.tree("--all")
	w.Must(err)
	for _, base := range []string{"", "HEAD"} {
		diff, err := s.diff(base, tree)
		if err != nil || len(diff) > 2*fileDiffRoom || !strings.Contains(diff, "+package z") || !strings.Contains(diff, "[cut here") || strings.Contains(diff, folder) {
			t.Errorf("since %q: %d bytes, %v: %.300s", base, len(diff), err, diff)
		}
	}
}
