package config

// slashCommand is a first word such as /model, as opposed to a path such as /etc/hosts.
const slashCommand = `\A/[^/\s]*(\s|\z)`

// Checked against Codex 0.177.4.
func codex() Agent {
	return Agent{
		Bin: "codex",
		// Its shared background server would run the hooks of every pane as those of the first.
		InteractiveArgs: []string{"--no-daemon"},
		PromptArgs:      []string{"--", "{prompt}"},
		ResumeCommand:   []string{"resume", "{id}", "--cd", "."},
		ForkCommand:     []string{"fork", "{id}", "--cd", "."},
		YoloArgs:        []string{"--dangerously-bypass-approvals-and-sandbox"},
		KeptFlags: []string{
			"-c X", "--config X", "--enable X", "--disable X", "-m X", "--model X", "--oss", "--local-provider X", "-p X", "--profile X",
			"-s X", "--sandbox X", "-a X", "--ask-for-approval X", "--approve-for-me", "--dangerously-bypass-approvals-and-sandbox", "--yolo",
			"--dangerously-bypass-hook-trust", "--add-dir X", "--search", "--no-alt-screen", "--strict-config",
		},
		PadPrompt: []string{`\A!`},
		Processes: []string{"codex", "/@openai/codex/bin/codex.js"},
		BatchArgs: []string{
			"-h", "--help", "-V", "--version", "exec", "e", "review", "login", "logout", "mcp", "mcp-server", "plugin", "app-server",
			"remote-control", "completion", "update", "doctor", "sandbox", "debug", "queue", "archive", "delete", "unarchive",
			"exec-server", "features", "help", "migrate-rollouts", "migrate-nfs-db",
		},
		Files: "codex", Hooks: "codex",
		// An idle title is only the topic, which any program could have left.
		WaitingTitle:  []string{`^\[ [!.] \] action required`},
		WorkingTitle:  []string{`^[\x{2801}-\x{28ff}] `},
		StartupScreen: []string{`^› \d\. (trust and continue|review hooks|trust all and continue|continue without trusting)`, `^ +1\. trust and continue`},
		WaitingScreen: []string{`^ +(press )?enter (to )?(confirm|continue|select|submit)\b.*\besc\b`},
		WorkingScreen: []string{`\(\d[\dhms ]* • esc to interrupt\)`},
		IdleScreen:    []string{`^─+\n›`, `\? for shortcuts`},
		DraftLine:     []string{`^› .`, `^!`, `^  `},
	}
}

// Checked against OpenCode 1.19.5.
func openCode() Agent {
	return Agent{
		Bin:            "opencode",
		PromptArgs:     []string{"--prompt={prompt}"},
		ResumeCommand:  []string{"-s", "{id}"},
		ForkCommand:    []string{"-s", "{id}", "--fork"},
		PromptsOnlyNew: true,
		ForksInPlace:   true,
		YoloArgs:       []string{"--auto"},
		KeptFlags:      []string{"-m X", "--model X", "--agent X", "--auto", "--pure", "--mini", "--port X", "--hostname X"},
		PadPrompt:      []string{slashCommand},
		Processes:      []string{"opencode", "opencode.exe", ".opencode"},
		BatchArgs: []string{
			"-h", "--help", "-v", "--version", "run", "serve", "web", "acp", "mcp", "debug", "providers", "auth", "agent", "upgrade",
			"uninstall", "models", "stats", "export", "import", "github", "session", "plugin", "plug", "db", "completion",
		},
		Files: "opencode", Hooks: "opencode",
		WaitingScreen: []string{`┃ +allow once +allow always`, `┃ .*\besc dismiss`, `┃ .*\benter confirm`, `esc exit shell mode`},
		WorkingScreen: []string{`^[^┃]*\besc (again to )?interrupt\b`},
		IdleScreen:    []string{`ctrl\+p commands`},
		BlankScreen:   []string{`┃  ask anything`},
		DraftLine:     []string{`┃  .`, `^[^┃]*$`}, // or the cursor is in a menu
	}
}

// Checked against Gemini CLI 0.72.0.
func gemini() Agent {
	return Agent{
		Bin:           "gemini",
		PromptArgs:    []string{"--prompt-interactive={prompt}"},
		ResumeCommand: []string{"--resume", "{id}"},
		YoloArgs:      []string{"--yolo"},
		KeptFlags: []string{
			"-m X", "--model X", "-s", "--sandbox", "-y", "--yolo", "--approval-mode X", "--skip-trust", "--policy X...", "--admin-policy X...",
			"--allowed-mcp-server-names X...", "--allowed-tools X...", "-e X...", "--extensions X...", "--include-directories X...", "--screen-reader",
		},
		PadPrompt: []string{slashCommand},
		Processes: []string{"gemini", "/@google/gemini-cli/"},
		BatchArgs: []string{
			"-p", "--prompt", "-h", "--help", "-v", "--version", "--acp", "--experimental-acp", "-l", "--list-extensions", "--list-models",
			"--list-sessions", "--delete-session", "mcp", "extensions", "extension", "skills", "skill", "hooks", "hook", "gemma", "models",
		},
		Files: "gemini", Hooks: "gemini",
		WaitingTitle:  []string{`^✋`},
		WorkingTitle:  []string{`^[✦⏲]`},
		IdleTitle:     []string{`^◇ +ready`},
		StartupScreen: []string{`│[ ●]+\d\. (trust folder|don't trust|use gemini api key)`},
		WaitingScreen: []string{`│[ ●]+1\. allow once`, `╯\s*\z`},
		WorkingScreen: []string{`\(esc to cancel, \d`},
		IdleScreen:    []string{`type your message or @path`, `▄\n [>*] .*\n▀+\n workspace`},
		// A prompt sent before its history is drawn starts a conversation without that history.
		BlankScreen:  []string{`(\A|^ ▝▀.*|for the best results)\s*(^[^▄✦\n].*\s*){0,2}^─`, `resuming session\.\.\.`},
		DraftLine:    []string{`^ [>*] .`, `^ !`, `^   `},
		EnterDelayMs: 250,
	}
}

// Checked against Pi 0.73.1.
func pi() Agent {
	return Agent{
		Bin:           "pi",
		PromptArgs:    []string{"{prompt}"},
		ResumeCommand: []string{"--session", "{id}"},
		ForkCommand:   []string{"--fork", "{transcript}"},
		KeptFlags: []string{
			"--provider X", "--model X", "--models X", "--thinking X", "--system-prompt X", "--append-system-prompt X", "--session-dir X",
			"--tools X", "-t X", "--no-tools", "-nt", "--no-builtin-tools", "-nbt", "--extension X", "-e X", "--no-extensions", "-ne",
			"--skill X", "--no-skills", "-ns", "--no-context-files", "-nc", "--offline", "--no-session",
			"--prompt-template X", "--no-prompt-templates", "-np", "--theme X", "--no-themes",
		},
		PadPrompt: []string{`\A[-@]`, slashCommand},
		Processes: []string{"pi", "/@mariozechner/pi-coding-agent/"},
		BatchArgs: []string{
			"-p", "--print", "--mode", "--export", "--list-models", "-h", "--help", "-v", "--version",
			"install", "remove", "uninstall", "update", "list", "config",
		},
		HidesArgs:     true,
		Files:         "pi",
		Hooks:         "pi",
		WaitingScreen: []string{`^ .*\benter (to )?(select|submit)\b`, `^→ `},
		WorkingScreen: []string{`^ [\x{2801}-\x{28ff}] \w.*\.\.\.`},
		IdleScreen:    []string{`[\d?]%?/[\d.]+[kM]\b`},
		DraftLine:     []string{`.`},
	}
}

// From its documentation; never run.
func copilot() Agent {
	return Agent{
		Bin:           "copilot",
		Untried:       true,
		PromptArgs:    []string{"--interactive={prompt}"},
		ResumeCommand: []string{"--resume={id}"},
		Processes:     []string{"copilot", "/@github/copilot/"},
		BatchArgs:     []string{"-p", "--prompt", "-h", "--help", "-v", "--version"},
		Hooks:         "copilot",
		StartupScreen: []string{`do you trust the files in this folder\?`},
		WaitingScreen: []string{`do you want to (run this command|allow this access)\?`},
		WorkingScreen: []string{`esc interrupt`},
	}
}

// From what its users report; never run. Its other name, agent, is too common to count by itself.
func cursor() Agent {
	return Agent{
		Bin:           "cursor-agent",
		Untried:       true,
		PromptArgs:    []string{"{prompt}"},
		ResumeCommand: []string{"--resume", "{id}"},
		PadPrompt:     []string{`\A-`},
		Processes:     []string{"cursor-agent", "/cursor-agent/versions/", "/.local/bin/agent"},
		BatchArgs:     []string{"-p", "--print", "-h", "--help", "-v", "--version"},
		Hooks:         "cursor",
		WaitingScreen: []string{`run this command\?`, `allow this web fetch\?`},
		WorkingScreen: []string{`ctrl\+c to stop`},
	}
}

// From its documentation; never run.
func omp() Agent {
	return Agent{
		Bin:           "omp",
		Untried:       true,
		PromptArgs:    []string{"--", "{prompt}"},
		ResumeCommand: []string{"--resume", "{id}"},
		PadPrompt:     []string{`\A@`, slashCommand},
		Processes:     []string{"omp", "/@oh-my-pi/pi-coding-agent/"},
		BatchArgs:     []string{"-p", "--print", "-h", "--help", "-v", "--version"},
		HidesArgs:     true,
		Hooks:         "omp",
		WaitingTitle:  []string{`^π ! `},
		WorkingTitle:  []string{`^π [\x{2801}-\x{28ff}]`},
		IdleTitle:     []string{`^π > `},
		WaitingScreen: []string{`allow tool:`},
		WorkingScreen: []string{`working…`},
	}
}
