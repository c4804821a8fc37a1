package config

// Picker is how the picker, the sidebar and the panels look.
type Picker struct {
	Theme    string `toml:"theme" env:"CCMUX_THEME" oneof:"terminal catppuccin catppuccin-light gruvbox gruvbox-light nord" shared:"yes" doc:"The colours. The default takes the terminal's own."`
	Preview  bool   `toml:"preview" shared:"yes" doc:"Open the picker with its preview showing."`
	HideIdle bool   `toml:"hideIdle" shared:"yes" doc:"Open the picker with idle sessions hidden."`
	Colors   Colors `toml:"colors"`
}

// Sidebar is where the sidebar stands.
type Sidebar struct {
	Width    int    `toml:"width" shared:"yes" doc:"The sidebar's width in columns, from 10 to 200."`
	Position string `toml:"position" oneof:"left right" shared:"yes" doc:"The side of the window that it takes."`
}

// Colors replace those of the theme.
type Colors struct {
	Text       string `toml:"text" doc:"Ordinary text. A colour is a name such as red or brightred, a number up to 255, #rrggbb, or default."`
	Background string `toml:"background" doc:"The background."`
	Selection  string `toml:"selection" doc:"The background of the row under the cursor."`
	Dim        string `toml:"dim" doc:"Secondary text and lines."`
	Accent     string `toml:"accent" doc:"The cursor, keys and the current tab."`
	Good       string `toml:"good" doc:"Done sessions and passing checks."`
	Warn       string `toml:"warn" doc:"Waiting sessions and uncommitted changes."`
	Bad        string `toml:"bad" doc:"Errors and failing checks."`
	Info       string `toml:"info" doc:"Working sessions."`
}
