package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Launch describes one interactive start. With nothing set it is a new, empty conversation.
type Launch struct {
	Prompt string
	// NewID fixes the id of a new conversation or a fork, for an agent that allows it.
	NewID string
	// Resume is the id of the conversation to continue or, with Fork, to copy.
	Resume string
	Fork   bool
	// Transcript is the file of the conversation to fork, where it is known.
	Transcript string
	// Args are the user's own arguments for the agent.
	Args []string
}

// CanFork reports whether the agent declares how it forks.
func (a Agent) CanFork() bool { return len(a.ForkCommand) > 0 }

// CanResume reports whether the agent declares how it resumes.
func (a Agent) CanResume() bool { return len(a.ResumeCommand) > 0 }

// Argv is the command line of a start, beginning with Bin.
func (a Agent) Argv(l Launch) ([]string, error) {
	conversation, err := a.conversationArgs(l)
	if err != nil {
		return nil, err
	}
	argv := slices.Concat([]string{a.Bin}, conversation, a.InteractiveArgs, l.Args)
	if l.Prompt == "" {
		return argv, nil
	}
	if len(a.PromptArgs) == 0 {
		return nil, a.lacks("take a first prompt", "promptArgs")
	}
	if a.PromptsOnlyNew && l.Resume != "" {
		return nil, fmt.Errorf("%s drops a first prompt when it resumes or forks; start it without one, then use `ccmux send`", a.Name)
	}
	prompt, err := a.asText(l.Prompt)
	return append(argv, fill(a.PromptArgs, "{prompt}", prompt)...), err
}

func (a Agent) conversationArgs(l Launch) ([]string, error) {
	var args []string
	switch {
	case strings.HasPrefix(l.Resume, "-"):
		return nil, fmt.Errorf("%q is not a conversation id", l.Resume)
	case l.Fork && !a.CanFork():
		return nil, a.lacks("fork", "forkCommand")
	case l.Fork:
		args = fill(a.ForkCommand, "{id}", l.Resume, "{transcript}", cmp.Or(l.Transcript, l.Resume))
	case l.Resume != "" && !a.CanResume():
		return nil, a.lacks("resume a conversation", "resumeCommand")
	case l.Resume != "":
		return fill(a.ResumeCommand, "{id}", l.Resume, "{transcript}", cmp.Or(l.Transcript, l.Resume)), nil
	}
	if l.NewID != "" {
		args = append(args, fill(a.NewCommand, "{id}", l.NewID)...)
	}
	return args, nil
}

func (a Agent) lacks(ability, key string) error {
	return fmt.Errorf("ccmux does not know how to make %s %s; set agents.%[1]s.%[3]s if it can", a.Name, ability, key)
}

// asText adds the space that keeps a prompt from running as a slash command or a subcommand.
func (a Agent) asText(prompt string) (string, error) {
	if err := a.Check(); err != nil {
		return "", err
	}
	if matches(a.PadPrompt, prompt) {
		return " " + prompt, nil
	}
	if slices.Contains(a.BatchArgs, prompt) {
		return prompt + " ", nil
	}
	return prompt, nil
}

// fill replaces placeholders in one pass, so that a value is never read as one.
func fill(template []string, pairs ...string) []string {
	replacer := strings.NewReplacer(pairs...)
	args := make([]string, len(template))
	for i, arg := range template {
		args[i] = replacer.Replace(arg)
	}
	return args
}

// Resumed reads from a command line the id of the conversation that it resumes, or "".
func (a Agent) Resumed(argv []string) string {
	const shortestID = 8 // shorter ones are words such as "latest", or places in a list
	if end := slices.Index(argv, "--"); end >= 0 {
		argv = argv[:end]
	}
	upTo := slices.IndexFunc(a.ResumeCommand, func(arg string) bool { return strings.Contains(arg, "{id}") })
	forks := a.CanFork() && !slices.ContainsFunc(a.ForkCommand, func(arg string) bool { return !strings.Contains(arg, "{") && !slices.Contains(argv, arg) })
	for i := 1; upTo >= 0 && !forks && i+upTo < len(argv); i++ {
		prefix, _, _ := strings.Cut(a.ResumeCommand[upTo], "{id}")
		id, ok := strings.CutPrefix(argv[i+upTo], prefix)
		if ok && slices.Equal(argv[i:i+upTo], a.ResumeCommand[:upTo]) && len(id) >= shortestID && id[0] != '-' {
			return id
		}
	}
	return ""
}

// WasGivenPrompt reports whether a command line ends as one with a first prompt does.
func (a Agent) WasGivenPrompt(argv []string) bool {
	n := len(a.PromptArgs)
	return n > 0 && len(argv) > n && slices.EqualFunc(a.PromptArgs, argv[len(argv)-n:], func(pattern, arg string) bool {
		prefix, _, holds := strings.Cut(pattern, "{prompt}")
		return arg == pattern || holds && strings.HasPrefix(arg, prefix) && (prefix != "" || n > 1)
	})
}

// Yolo gives the arguments with which the agent asks for no permission.
func (a Agent) Yolo() ([]string, error) {
	if len(a.YoloArgs) == 0 {
		return nil, fmt.Errorf("ccmux does not know how %s skips its permission prompts; set agents.%[1]s.yoloArgs, or leave out --yolo", a.Name)
	}
	return a.YoloArgs, nil
}
