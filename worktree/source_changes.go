package worktree

import (
	"path"
	"slices"
	"strings"

	"ccmux/internal/git"
)

// treeEntry is a file in a commit. One that was deleted has no object.
type treeEntry struct{ path, mode, object string }

const symlinkMode, submoduleMode = "120000", "160000"

// loadedByAgents reports whether a path is, or lies in, something that an agent
// or its commits pick up unasked. Any depth counts, as does any letter case.
func loadedByAgents(file string) bool {
	parts := strings.Split(strings.ToLower(file), "/")
	for i, part := range parts {
		switch part {
		case ".claude", ".mcp.json", ".codex", ".gemini", ".cursor", ".cursorrules", ".opencode", "opencode.json", "opencode.jsonc",
			".pi", ".omp", ".copilot", ".agents", ".focus", ".env", ".husky", ".githooks":
			return true
		case ".github":
			if i+1 == len(parts) || slices.Contains([]string{"hooks", "copilot", "agents", "mcp.json", "instructions", "copilot-instructions.md"}, parts[i+1]) {
				return true
			}
		}
	}
	return isInstructions(file)
}

func isInstructions(file string) bool {
	return slices.Contains([]string{"claude.md", "claude.local.md", "agents.md", "agents.override.md", "gemini.md"}, strings.ToLower(path.Base(file)))
}

// agentChanges lists what a commit changes, since it left the trusted refs, of
// the files that agents load and of those that their settings lead to.
func agentChanges(repo git.Repo, commit string, trusted []string) ([]treeEntry, error) {
	now, err := readTree(repo, commit)
	if err != nil {
		return nil, err
	}
	// With no history in common, every file is the fork's.
	var before map[string]treeEntry
	if base, err := repo.Git().MergeBase(commit, trusted...); err == nil {
		if before, err = readTree(repo, base); err != nil {
			return nil, err
		}
	}
	reached, err := reachOfAgents(repo, now)
	if err != nil {
		return nil, err
	}
	var changes []treeEntry
	for file, entry := range now {
		if entry != before[file] && reached.covers(file) {
			changes = append(changes, entry)
		}
	}
	for file := range before {
		if _, kept := now[file]; !kept && reached.covers(file) { // it may have held a rule that denies
			changes = append(changes, treeEntry{path: file})
		}
	}
	slices.SortFunc(changes, func(a, b treeEntry) int { return strings.Compare(a.path, b.path) })
	return changes, nil
}

func readTree(repo git.Repo, commit string) (map[string]treeEntry, error) {
	lines, err := repo.Git().Fields("ls-tree", "-r", "-z", "--full-tree", commit)
	entries := make(map[string]treeEntry, len(lines))
	for _, line := range lines {
		about, file, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		entries[file] = treeEntry{path: file, mode: fields[0], object: fields[2]}
	}
	return entries, err
}

// reach is what a tree's agent files lead to: an unchanged hook runs a changed script.
type reach struct {
	// targets are where their symlinks point.
	targets []string
	// imports are the paths that their instructions pull in with @path.
	imports map[string]bool
	// words are those of their settings, each cut to its last path element.
	words map[string]bool
}

func (r reach) loads(file string) bool {
	return loadedByAgents(file) || slices.ContainsFunc(r.targets, func(target string) bool {
		return target == "." || strings.HasPrefix(strings.ToLower(file)+"/", target+"/")
	})
}

func (r reach) covers(file string) bool {
	name := strings.ToLower(path.Base(file))
	runners := map[string][]string{"package.json": {"npm", "npx", "pnpm", "yarn", "bun"}, "makefile": {"make"}, "justfile": {"just"}}
	return r.loads(file) || r.imports[strings.ToLower(file)] || r.words[name] || slices.ContainsFunc(runners[name], func(runner string) bool { return r.words[runner] })
}

func reachOfAgents(repo git.Repo, tree map[string]treeEntry) (reach, error) {
	r := reach{imports: map[string]bool{}, words: map[string]bool{}}
	// What one file leads to can lead on to others.
	for read, more := map[string]bool{}, true; more; {
		more = false
		for file, entry := range tree {
			if read[file] || !r.leadsOn(entry) {
				continue
			}
			content, err := repo.Git().Raw("cat-file", "blob", entry.object)
			if err != nil {
				return r, err
			}
			read[file], more = true, true
			r.follow(entry, strings.ToLower(content))
		}
	}
	return r, nil
}

func isSettings(file string) bool {
	return slices.Contains([]string{".json", ".jsonc", ".toml"}, strings.ToLower(path.Ext(file)))
}

// leadsOn reports whether a file is loaded, and can name others.
func (r reach) leadsOn(entry treeEntry) bool {
	return entry.mode != submoduleMode && (isInstructions(entry.path) || r.imports[strings.ToLower(entry.path)] ||
		(isSettings(entry.path) || entry.mode == symlinkMode) && r.loads(entry.path))
}

func (r *reach) follow(entry treeEntry, content string) {
	beside := func(name string) string { return path.Join(path.Dir(strings.ToLower(entry.path)), name) }
	switch {
	case entry.mode == symlinkMode:
		r.targets, r.imports[beside(content)] = append(r.targets, beside(content)), true
	case isSettings(entry.path) && r.loads(entry.path):
		for _, word := range strings.FieldsFunc(content, isSeparator) {
			r.words[word] = true
		}
	default:
		for word := range strings.FieldsSeq(content) {
			if _, name, found := strings.Cut(word, "@"); found {
				name, _, _ = strings.Cut(name, "#")
				r.imports[beside(strings.TrimRight(name, ".,;:!?)*_"))] = true
			}
		}
	}
}

func isSeparator(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`\\/;&|()<>=,:[]{}", r) }
