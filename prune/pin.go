package prune

import "ccmux/worktree"

// pinReason tells the user's pin from a lock that another program holds.
const pinReason = "pinned in ccmux"

// Pin locks a worktree, so that neither ccmux nor git removes it.
func Pin(wt worktree.Worktree) error {
	return underLock(wt, "lock", "--reason", pinReason)
}

// Unpin releases a worktree's lock, whoever set it. Ask first unless IsPin.
func Unpin(wt worktree.Worktree) error { return underLock(wt, "unlock") }

// IsPin reports whether a worktree's lock is one that Pin set.
func IsPin(wt worktree.Worktree) bool { return wt.Locked && wt.LockReason == pinReason }

// Pinned words a locked worktree's lock: "pinned", or "locked" with its reason.
func Pinned(wt worktree.Worktree) string {
	if IsPin(wt) {
		return "pinned"
	}
	return "locked" + aside(wt.LockReason)
}

func underLock(wt worktree.Worktree, args ...string) error {
	unlock, err := wt.Repo.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return wt.Repo.Git().Run(append(append([]string{"worktree"}, args...), "--", wt.Path)...)
}
