package worktree

import "ccmux/internal/git"

// Exclude has git ignore files, named from a checkout's top, in every checkout of a repository.
func Exclude(repo git.Repo, files ...string) error {
	for _, file := range files {
		if err := exclude(repo, anchored(file)); err != nil {
			return err
		}
	}
	return nil
}
