package config

// Agent defines a kind of agent, as an [agents.NAME] table. Its commands are
// the arguments after Bin. In them {prompt}, {id} and {transcript} are
// replaced, each within its one argument; no shell is involved.
type Agent struct {
	Bin             string   `toml:"bin" doc:"The program, as a name on PATH or a path. Defaults to the agent's name."`
	InteractiveArgs []string `toml:"interactiveArgs" doc:"Arguments for every interactive start."`
	PromptArgs      []string `toml:"promptArgs" doc:"Arguments that pass {prompt} to an interactive start."`
	NewCommand      []string `toml:"newCommand" doc:"Arguments that give a new conversation the id {id}."`
	ResumeCommand   []string `toml:"resumeCommand" doc:"Arguments that resume conversation {id}."`
	ForkCommand     []string `toml:"forkCommand" doc:"Arguments that fork conversation {id}, or the one stored at {transcript}. Without them the agent cannot fork."`

	Processes     []string `toml:"processes" doc:"Names of its executable or script, besides that of bin."`
	WaitingScreen []string `toml:"waitingScreen" doc:"Patterns at the bottom of the screen that mean it is waiting for you."`
	WorkingScreen []string `toml:"workingScreen" doc:"Patterns at the bottom of the screen that mean it is working."`
	IdleScreen    []string `toml:"idleScreen" doc:"Patterns at the bottom of the screen that mean it is idle."`
}

func builtInAgents() map[string]Agent {
	return map[string]Agent{
		"claude": {
			Bin:           "claude",
			PromptArgs:    []string{"--", "{prompt}"},
			NewCommand:    []string{"--session-id", "{id}"},
			ResumeCommand: []string{"--resume", "{id}"},
			ForkCommand:   []string{"--resume", "{transcript}", "--fork-session"},
			Processes:     []string{"claude", "claude.exe"},
		},
	}
}
