package config

// Agent defines a kind of agent, as an [agents.NAME] table. Its commands are
// the arguments after Bin. In them {prompt}, {id} and {transcript} are
// replaced, each within its one argument; no shell is involved.
type Agent struct {
	Bin             string   `toml:"bin" env:"CCMUX_{NAME}_BIN" doc:"The program, as a name on PATH or a path. Defaults to the agent's name."`
	InteractiveArgs []string `toml:"interactiveArgs" doc:"Arguments for every interactive start."`
	PromptArgs      []string `toml:"promptArgs" doc:"Arguments that pass {prompt} to an interactive start."`
	PromptsOnlyNew  bool     `toml:"promptsOnlyNew" doc:"It ignores promptArgs when it resumes or forks, so a prompt is then refused."`
	NewCommand      []string `toml:"newCommand" doc:"Arguments that give a new conversation the id {id}."`
	ResumeCommand   []string `toml:"resumeCommand" doc:"Arguments that resume conversation {id}."`
	ForkCommand     []string `toml:"forkCommand" doc:"Arguments that fork conversation {id}, or the one stored at {transcript}. Without them the agent cannot fork."`
	ForksInPlace    bool     `toml:"forksInPlace" doc:"A fork goes on working in the original's directory, so it cannot be given another."`

	HeadlessArgs         []string `toml:"headlessArgs" env:"CCMUX_{NAME}_ARGS" doc:"Arguments put before -p in a headless job."`
	Model                string   `toml:"model" env:"CCMUX_{NAME}_MODEL" shared:"yes" doc:"The model of commit and merge jobs; haiku for claude."`
	DisableJobs          bool     `toml:"disableJobs" env:"CCMUX_DISABLE_{NAME}_JOBS" doc:"Run no headless job."`
	TerminalQuarantineMs int      `toml:"terminalQuarantineMs" env:"CCMUX_TERMINAL_QUARANTINE_MS" doc:"For how many milliseconds the flow graph ignores keys after the agent has left its terminal; 800 for claude."`

	YoloArgs  []string `toml:"yoloArgs" doc:"Arguments with which it asks for no permission, for a task or a flow round started with --yolo."`
	KeptFlags []string `toml:"keptFlags" doc:"Flags that a restart or a resurrection gives it again. Put X after one that takes a value, and X... after one that takes several."`
	PadPrompt []string `toml:"padPrompt" doc:"Patterns of a first prompt that it would read as a command. Such a prompt is given a leading space."`

	Processes []string `toml:"processes" doc:"Names of its executable or script, besides that of bin. One with a slash matches a part of the path."`
	BatchArgs []string `toml:"batchArgs" doc:"Flags, or subcommands in first place, with which it runs no interactive session."`
	HidesArgs bool     `toml:"hidesArgs" doc:"It erases its command line from the list of processes, so ccmux notes its flags when it starts it."`
	Files     string   `toml:"files" oneof:"claude codex gemini opencode pi none" doc:"The agent whose way of storing state and conversations it shares."`
	Hooks     string   `toml:"hooks" oneof:"claude codex opencode gemini pi copilot cursor omp none" doc:"The agent whose hooks it runs."`
	Untried   bool     `toml:"untried" doc:"Its definition has not been checked against the real program."`

	WaitingTitle []string `toml:"waitingTitle" doc:"Patterns in the pane's title that mean it is waiting for you."`
	WorkingTitle []string `toml:"workingTitle" doc:"Patterns in the pane's title that mean it is working."`
	IdleTitle    []string `toml:"idleTitle" doc:"Patterns in the pane's title that mean it is idle."`

	StartupScreen []string `toml:"startupScreen" doc:"Patterns on the screen of a start-up dialog, such as one about trust. They outrank the title."`
	WaitingScreen []string `toml:"waitingScreen" doc:"Patterns at the bottom of the screen that mean it is waiting for you."`
	WorkingScreen []string `toml:"workingScreen" doc:"Patterns at the bottom of the screen that mean it is working."`
	IdleScreen    []string `toml:"idleScreen" doc:"Patterns at the bottom of the screen that mean it is idle."`
	BlankScreen   []string `toml:"blankScreen" doc:"Patterns of an empty conversation, which it shows for a moment even when started with a prompt or on a stored one."`

	DraftLine     []string `toml:"draftLine" doc:"Patterns in the line up to the cursor that mean its prompt box holds unsent text."`
	StashKeys     []string `toml:"stashKeys" doc:"Keys, by their tmux names, that set unsent text aside until the next prompt is sent."`
	StashedScreen []string `toml:"stashedScreen" doc:"Patterns at the bottom of the screen that mean some text is set aside already."`
	EnterDelayMs  int      `toml:"enterDelayMs" doc:"How many milliseconds must pass after a paste before it takes Enter to send the prompt."`
	PasteInPieces bool     `toml:"pasteInPieces" doc:"Send a prompt as many short pastes, because it treats a long one as quoted material."`
}

func builtInAgents() map[string]Agent {
	return map[string]Agent{
		"codex": codex(), "opencode": openCode(), "gemini": gemini(), "pi": pi(), "copilot": copilot(), "cursor": cursor(), "omp": omp(),
		// Checked against Claude Code 2.1.358.
		"claude": {
			Bin:           "claude",
			PromptArgs:    []string{"--", "{prompt}"},
			NewCommand:    []string{"--session-id", "{id}"},
			ResumeCommand: []string{"--resume", "{id}"},
			ForkCommand:   []string{"--resume", "{transcript}", "--fork-session"},
			YoloArgs:      []string{"--dangerously-skip-permissions"},
			PadPrompt:     []string{slashCommand},
			Processes:     []string{"claude", "claude.exe", "/claude/versions/", "/@anthropic-ai/claude-code/cli.js"},
			KeptFlags: []string{
				"--model X", "--fallback-model X", "--effort X", "--agent X", "--agents X", "--permission-mode X",
				"--dangerously-skip-permissions", "--allow-dangerously-skip-permissions", "--tools X...",
				"--allowedTools X...", "--allowed-tools X...", "--disallowedTools X...", "--disallowed-tools X...",
				"--add-dir X...", "--settings X", "--setting-sources X", "--mcp-config X...", "--strict-mcp-config", "--plugin-dir X",
				"--system-prompt X", "--append-system-prompt X", "--bare", "--chrome", "--no-chrome", "--ide", "--verbose",
				"--restricted", "--safe-mode", "--disable-slash-commands", "--system-prompt-file X", "--append-system-prompt-file X",
				"--plugin-url X", "--betas X...", "--autocompact X", "--brief", "--ax-screen-reader",
			},
			BatchArgs: []string{
				"-p", "--print", "-v", "--version", "-h", "--help",
				"accept-program", "agents", "auth", "auto-mode", "daemon", "doctor", "gateway", "import", "install", "kill", "logs",
				"mcp", "plugin", "plugins", "purge", "respawn", "rm", "setup-token", "stop", "ultrareview", "update", "upgrade",
			},
			Model: "haiku", TerminalQuarantineMs: 800,

			Files:         "claude",
			Hooks:         "claude",
			StartupScreen: []string{`yes, I trust this folder`, `do you want to use this API key\?`},
			WaitingScreen: []string{`do you want to (proceed|create|make|overwrite)\b.*\?`, `would you like to proceed\?`, `enter to (select|confirm)`},
			WorkingScreen: []string{`esc to interrupt`},
			IdleScreen:    []string{`\? for shortcuts`, `shift\+tab to cycle`},
			DraftLine:     []string{`^!`, `^❯\x{a0}.`, `^  `},
			StashKeys:     []string{"C-s"},
			StashedScreen: []string{`\bstashed$`},
			PasteInPieces: true,
		},
	}
}
