package git

// InProgress names the operation that is paused in the checkout ("merge",
// "rebase", "cherry-pick", "revert", "bisect"), or is empty if there is none.
func (c Checkout) InProgress() string {
	for _, marker := range [][2]string{
		{"rebase-merge", "rebase"},
		{"rebase-apply/applying", "git am"},
		{"rebase-apply", "rebase"},
		{"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"},
		{"sequencer", "cherry-pick or revert"},
		{"BISECT_LOG", "bisect"},
	} {
		if exists(c.GitDir, marker[0]) {
			return marker[1]
		}
	}
	if exists(c.GitDir, "reftable") { // where these two are refs, not files
		for ref, operation := range map[string]string{"CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"} {
			if c.Git().Run("rev-parse", "-q", "--verify", ref) == nil {
				return operation
			}
		}
	}
	return ""
}
