package config

// Jobs bounds the headless runs of an agent.
type Jobs struct {
	TimeoutSeconds int `toml:"timeoutSeconds" shared:"yes" doc:"How long an agent's job, or one of tests.commands, may run before it is stopped."`
}

// Startup says what `ccmux flow` does in a repository that has no graph.
type Startup struct {
	AutoInit bool `toml:"autoInit" env:"CCMUX_AUTO_INIT" shared:"yes" doc:"Begin a flow graph when it is first opened, without ccmux flow init."`
}

// Terminal says where a node's agent runs.
type Terminal struct {
	Multitab bool `toml:"multitab" env:"CCMUX_MULTITAB" shared:"yes" doc:"Open a node's agent in a tmux window of its own, not in place of the graph."`
}

// Merge tunes the merging of flow nodes.
type Merge struct {
	SealMergedInputs   bool `toml:"sealMergedInputs" shared:"yes" doc:"Seal the nodes that were merged. Otherwise each goes on as a new leaf."`
	HeadlessResolution bool `toml:"headlessResolution" shared:"yes" doc:"Let a job try to resolve a merge's conflicts."`
}

// Prompts add to the fixed instructions of the commit and merge jobs.
type Prompts struct {
	Commit CommitPrompt `toml:"commit"`
	Merge  MergePrompt  `toml:"merge"`
}

// CommitPrompt guides the job that writes a commit's message.
type CommitPrompt struct {
	Instructions    []string `toml:"instructions" shared:"yes" doc:"Further guidance for the commit job."`
	MessageStyle    string   `toml:"messageStyle" shared:"yes" doc:"The style of the commit message."`
	TestPreferences []string `toml:"testPreferences" shared:"yes" doc:"What the commit job should make of tests."`
}

// MergePrompt guides the job that resolves conflicts.
type MergePrompt struct {
	Instructions    []string `toml:"instructions" shared:"yes" doc:"Further guidance for the merge job."`
	TestPreferences []string `toml:"testPreferences" shared:"yes" doc:"What the merge job should make of tests."`
}
