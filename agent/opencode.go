package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"ccmux/internal/text"
)

const exportPatience = time.Minute

// ExportedTurns is LastTurns for OpenCode, whose conversations are in a database that only it should open.
func (a Agent) ExportedTurns(conversation, dir string, environ []string, n int) ([]Turn, error) {
	program, err := a.Path()
	if err != nil {
		return nil, err
	}
	// It can exit before a pipe has drained, so it writes to a file.
	out, err := os.CreateTemp("", "ccmux-export")
	if err != nil {
		return nil, err
	}
	defer out.Close()
	_ = os.Remove(out.Name())
	ctx, cancel := context.WithTimeout(context.Background(), exportPatience)
	defer cancel()
	var said strings.Builder
	cmd := exec.CommandContext(ctx, program, "export", "--pure", conversation)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, environ, out, &said, time.Second
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("%s export: %w: %s", a.Name, err, text.Line(said.String()))
	}
	if _, err := out.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	turns, err := readExport(out)
	return turns[max(0, len(turns)-n):], err
}

func readExport(in io.Reader) ([]Turn, error) {
	var export struct {
		Messages []struct {
			Info  struct{ Role string }
			Parts []struct {
				Type, Text string
				Synthetic  bool
			}
		}
	}
	err := json.NewDecoder(in).Decode(&export)
	var turns []Turn
	var prompt string
	answered := false
	for _, message := range export.Messages {
		var parts content
		for _, part := range message.Parts {
			if !part.Synthetic {
				parts = append(parts, block{Type: part.Type, Text: part.Text})
			}
		}
		switch said := strings.TrimSpace(parts.text()); {
		case said == "":
		case message.Info.Role == "user":
			prompt, answered = said, false
		case answered:
			turns[len(turns)-1].Reply = said
		default:
			turns, answered = append(turns, Turn{Prompt: prompt, Reply: said}), true
		}
	}
	return turns, err
}
