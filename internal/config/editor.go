package config

// Editor names the programs that `ccmux edit` and `ccmux review` open.
type Editor struct {
	Terminal string `toml:"terminal" doc:"The terminal editor, as a shell command. Without one it is $EDITOR, or else nvim, vim or vi."`
	Visual   string `toml:"visual" env:"CF_VISUAL_EDITOR" doc:"The visual editor, as a shell command. Without one it is code, or else zed."`
}
