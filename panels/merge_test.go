package panels_test

import "testing"

func TestConflictsAreMarkedAndMLandsABranch(t *testing.T) {
	s := newShop(t)
	search, refactor := s.Worktree(s.repo, "search"), s.Worktree(s.repo, "refactor")
	s.Commit(search, "README.md", "search\n")
	s.Write(refactor+"/README.md", "refactor\n")
	s.open("worktrees")
	s.WaitForLine("refactor", "1 modified", "conflicts with search")
	s.Press("M")
	s.WaitFor("main is itself the base")

	s.moveTo("search")
	s.WaitFor("conflicts with refactor in README.md")
	s.Press("M")
	s.WaitFor("Merge search into main")
	s.Press("Right")
	s.WaitFor("as one commit")
	s.Press("Enter")
	s.WaitFor("Remove 1 worktree?", "landed on main")
	s.Press("y")
	s.WaitFor("u brings it back")
	s.wantThere(false, search)
	if got := s.Read(s.repo + "/README.md"); got != "search\n" {
		t.Errorf("the base's checkout has %q", got)
	}

	s.WaitForLine("refactor", "conflicts with main")
	s.Git(refactor, "commit", "-qam", "Refactor")
	s.moveTo("refactor")
	s.Press("M")
	s.WaitFor("Merge refactor into main")
	s.Press("Enter")
	s.WaitFor("Not merged", "conflicts with main in README.md")
}
