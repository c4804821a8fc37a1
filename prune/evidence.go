package prune

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/github"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// gather fills in what became of each subject's branch, with a fixed number of
// git processes. It calls beforeGitHub if it is about to wait for GitHub.
func gather(repo git.Repo, cfg config.Config, subjects []*subject, beforeGitHub func()) (notes []string, err error) {
	o, err := locateOutside(repo, cfg)
	if err != nil {
		return nil, err
	}
	if o.unknown != nil {
		for _, s := range subjects {
			s.unknown = prUnknown(o.unknown)
		}
		return nil, nil
	}
	if o.project != nil {
		beforeGitHub()
	}
	notes = o.consult(subjects)
	doubtful := o.readAnswers(subjects)
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool {
		return s.hold != "" || s.unknown != "" || s.pr.state == github.Open
	})
	if len(subjects) == 0 {
		return notes, nil
	}
	h, err := o.readGit(subjects, doubtful)
	if err != nil {
		return nil, err
	}
	if err := findSquashes(repo, h, subjects); err != nil {
		notes = append(notes, fmt.Sprintf("%s: squash merges may have been missed (%s)", repo.Name(), text.Line(err.Error())))
	}
	return notes, nil
}

func prUnknown(cause error) string { return "PR state unknown: " + cause.Error() }

// readAnswers settles what needs no history, and returns the finished pull requests that do.
func (o *outside) readAnswers(subjects []*subject) map[*subject][]github.PR {
	doubtful := map[*subject][]github.PR{}
	for _, s := range subjects {
		answer := o.answers.Branches[s.Branch]
		decisive := slices.IndexFunc(answer.PRs, func(pr github.PR) bool {
			return pr.State == github.Open || pr.State == github.Merged && pr.HeadOID == s.Head
		})
		switch {
		case s.Branch == o.defaultName:
			s.hold = "it holds the default branch"
		case answer.Err != nil:
			s.unknown = prUnknown(answer.Err)
		case decisive >= 0:
			s.pr = prEvidence{number: answer.PRs[decisive].Number, state: answer.PRs[decisive].State, fit: tipIsHead}
		default:
			doubtful[s] = answer.PRs
		}
	}
	return doubtful
}

// readGit places each branch against the bases, its upstream and its pull requests.
func (o *outside) readGit(subjects []*subject, doubtful map[*subject][]github.PR) (*history, error) {
	heads, err := o.obtainHeads(slices.Concat(slices.Collect(maps.Values(doubtful))...))
	if err != nil {
		return nil, err
	}
	refs, err := readTips(o.repo)
	if err != nil {
		return nil, err
	}
	baseRefs := []string{"refs/heads/" + o.defaultName}
	for _, remote := range o.sources {
		baseRefs = append(baseRefs, "refs/remotes/"+remote+"/"+o.defaultName)
	}
	commits, branches := slices.Collect(maps.Keys(heads)), []string{}
	for _, s := range subjects {
		commits, branches = append(commits, s.Head), append(branches, s.Branch)
	}
	h, err := readHistory(o.repo, refs.of(baseRefs...), commits)
	if err != nil {
		return nil, err
	}
	logs, err := readReflogs(o.repo, branches)
	for _, s := range subjects {
		if len(h.bases) > 0 {
			s.base = o.defaultName
		}
		for _, ref := range append([]string{s.Base}, baseRefs...) {
			if refs[ref] == s.Head && ref != s.Ref() {
				s.onTipOf = cmp.Or(s.onTipOf, worktree.ShortRef(ref))
			}
		}
		s.inBase, s.onBaseLine = h.inBase(s.Head), h.firstParents[s.Head]
		s.committed, s.untouched = logs[s.Branch].committed(), logs[s.Branch].untouched(o.defaultName)
		remote := o.remoteOf(s.Upstream)
		s.gone, s.stale = remote != "" && refs[s.Upstream] == "", o.stale[remote]
		s.pr = cmp.Or(s.pr, bestFit(h, s.Head, doubtful[s], heads))
	}
	return h, err
}

// bestFit picks among a name's finished pull requests, and passes over those of other work.
func bestFit(h *history, tip string, prs []github.PR, present map[string]bool) prEvidence {
	var fitting []prEvidence
	for _, pr := range prs {
		e := prEvidence{number: pr.Number, state: pr.State}
		switch {
		case pr.HeadOID == tip:
			e.fit = tipIsHead
		case !present[pr.HeadOID]:
			e.fit = headUnknown
		case h.contains(pr.HeadOID, tip):
			e.fit = tipBehind
		default:
			if e.fit, e.later = tipAhead, h.madeAfter(tip, pr.HeadOID); e.later == 0 {
				continue
			}
		}
		if e.state == github.Merged && e.fit == tipBehind { // outranks a closed one of the same work
			return e
		}
		fitting = append(fitting, e)
	}
	if len(fitting) == 0 {
		return prEvidence{}
	}
	return slices.MinFunc(fitting, func(a, b prEvidence) int { return int(a.fit - b.fit) })
}

func findSquashes(repo git.Repo, h *history, subjects []*subject) error {
	var tips []string
	for _, s := range subjects {
		if !s.outcome().deleteBranch {
			tips = append(tips, s.Head)
		}
	}
	proved, err := squashed(repo, h, tips)
	for _, s := range subjects {
		s.squashed = proved[s.Head]
	}
	return err
}

// refTips maps the full name of each branch, local or remote, to its commit.
type refTips map[string]string

func readTips(repo git.Repo) (refTips, error) {
	lines, err := repo.Git().Lines("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes")
	tips := make(refTips, len(lines))
	for _, line := range lines {
		commit, ref, _ := strings.Cut(line, " ")
		tips[ref] = commit
	}
	return tips, err
}

// of gives the commits of those refs that exist.
func (tips refTips) of(refs ...string) []string {
	var commits []string
	for _, ref := range refs {
		if commit := tips[ref]; commit != "" {
			commits = append(commits, commit)
		}
	}
	return distinct(commits)
}
