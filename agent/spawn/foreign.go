package spawn

import "strings"

// asText keeps words that are not the user's from acting on an agent's client,
// which takes @path for a file to attach, be it ~/.ssh/id_rsa. Gemini does so
// even in the middle of a word, so every at sign is escaped.
func asText(foreign string) string {
	if !strings.Contains(foreign, "@") {
		return foreign
	}
	return strings.ReplaceAll(foreign, "@", `\@`) +
		"\n\nOne backslash was added before each at sign above. It is not part of the text."
}

// quoted marks every line, so that nothing in the text can end the quotation.
func quoted(foreign string) string {
	return "> " + strings.NewReplacer("\n", "\n> ", "\u2028", "\n> ", "\u2029", "\n> ").Replace(strings.TrimSpace(foreign))
}
