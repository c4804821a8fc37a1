// Package config holds every setting, its default, and the layers that can change it.
package config

// Config is the effective settings. Each field's tags are its whole definition:
//
//	toml    its key
//	doc     its line in the manual
//	env     a variable that overrides it
//	shared  "yes" if a repository's .ccmux.toml may set it; "trusted" if it may,
//	        but the value is used only after `ccmux trust`
//	oneof   the values it may take, separated by spaces
type Config struct {
	DefaultAgent string `toml:"defaultAgent" env:"CCMUX_AGENT" doc:"The agent that starts when none is named."`

	Worktree Worktree `toml:"worktree"`

	Prune Prune `toml:"prune"`

	Tests Tests `toml:"tests"`

	Jobs     Jobs     `toml:"jobs"`
	Startup  Startup  `toml:"startup"`
	Terminal Terminal `toml:"terminal"`
	Merge    Merge    `toml:"merge"`
	Prompts  Prompts  `toml:"prompts"`

	Task      Task                `toml:"task"`
	Providers map[string]Provider `toml:"providers"`

	Picker Picker `toml:"picker"`

	Sidebar Sidebar `toml:"sidebar"`

	Editor Editor `toml:"editor"`

	Notify Notify `toml:"notify"`

	Agents map[string]Agent `toml:"agents"`

	// Warnings names each key that was ignored, with its file and line.
	Warnings []string `toml:"-"`
	// Untrusted holds the shared file's commands that wait for `ccmux trust`.
	Untrusted []Command `toml:"-"`

	sources map[string]string
	// onlyShared gives the file and line of each agent that none but the shared file has named.
	onlyShared map[string]string
}

// Worktree says where worktrees go and what a new one is given.
type Worktree struct {
	Dir                string   `toml:"dir" env:"CCMUX_WORKTREE_DIR" doc:"Where a new worktree goes. {main} is the repository's folder, {repo} its name and {name} the worktree's."`
	SymlinkDirectories []string `toml:"symlinkDirectories" shared:"yes" doc:"Folders of the main checkout to link into each new worktree, besides those in Claude Code's setting of the same name."`
	Setup              []string `toml:"setup" shared:"trusted" doc:"Shell commands run in a new worktree's pane before its agent starts."`
	Disposable         []string `toml:"disposable" doc:"Ignored folders that can be built again, so undo does not keep them. A pattern with a slash is matched from the worktree's top, any other against a folder's name."`
	UndoDays           int      `toml:"undoDays" doc:"How many days a removed worktree can be restored for."`
	UndoIgnoredMB      int      `toml:"undoIgnoredMB" doc:"How many megabytes of a removed worktree's ignored files are kept for undo, smallest first."`

	BranchPrefix        string `toml:"branchPrefix" env:"CCMUX_BRANCH_PREFIX" shared:"yes" doc:"What the names of the flow graph's branches begin with."`
	EnterLeafAutoSwitch bool   `toml:"enterLeafAutoSwitch" shared:"yes" doc:"Go with a leaf's agent when it is entered. Otherwise one in another worktree starts in a window in the background."`
	WarnBeforeSwitch    bool   `toml:"warnBeforeSwitch" shared:"yes" doc:"Ask before entering a leaf that is in another worktree."`
}

// Prune tunes how finished worktrees are recognised.
type Prune struct {
	GitOnlyHosts []string `toml:"gitOnlyHosts" doc:"Hosts other than GitHub whose repositories are classified from git alone, without their pull requests."`
}

// Tests names the project's checks.
type Tests struct {
	Commands []string `toml:"commands" shared:"trusted" doc:"Shell commands that check the project, run by commit and merge jobs."`
}

// Defaults is the weakest layer.
func Defaults() Config {
	return Config{
		DefaultAgent: "claude",

		Worktree: Worktree{
			Dir: "{main}/.claude/worktrees/{name}",
			Disposable: []string{
				"node_modules", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", "/target", ".gradle",
				".venv", "venv", ".tox", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache",
			},
			UndoDays:      14,
			UndoIgnoredMB: 100,

			BranchPrefix:        "ccmux/",
			EnterLeafAutoSwitch: true,
		},

		Jobs:    Jobs{TimeoutSeconds: 600},
		Startup: Startup{AutoInit: true},
		Merge:   Merge{SealMergedInputs: true, HeadlessResolution: true},
		Prompts: Prompts{Commit: CommitPrompt{MessageStyle: "concise conventional commits when appropriate"}},

		Task:      Task{Provider: "ssh"},
		Providers: builtInProviders(),

		Picker: Picker{Theme: "terminal"},

		Sidebar: Sidebar{Width: 30, Position: "left"},

		Notify: Notify{Waiting: true, Finished: true},

		Agents: builtInAgents(),

		sources: map[string]string{}, onlyShared: map[string]string{},
	}
}
