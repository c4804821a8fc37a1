package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

func BenchmarkSessions(b *testing.B) {
	p := newProject(b, 2000, 10)
	p.LoadPlugin()
	started := 0
	for _, size := range []struct {
		sessions   int
		show, open float64
	}{{10, 4, 8}, {100, 4, 8}, {300, 0, 0}} {
		panes := p.startAgents(started, size.sessions)
		started = size.sessions
		of := fmt.Sprintf(", %d sessions", size.sessions)
		full := []string{fmt.Sprint("Sessions ", size.sessions), "write chapter", "? help"}
		compare("Launch to a full picker"+of, 21, launch(p.World, p.main, "sessions", full...), p.listPanes(), size.open)
		compare("`show --json`"+of, 41, run(p.World, p.main, "ccmux", "show", "--json"), p.listPanes(), size.show)
		compare("`status`"+of, 21, run(p.World, p.main, "ccmux", "status"), p.listPanes(), 0)

		client := attach(p.World)
		measure("`prefix+A` to a full popup"+of, 11, func() time.Duration {
			defer client.respond("q", "!┌")
			return client.respond("\x02A", full...)
		})
		client.close()

		picker := view(p.World, insideTmux(p.World), p.main, "picker")
		picker.waitFor(full...)
		measure("`P` to a preview"+of, 11, func() time.Duration {
			defer picker.respond("P", "!ECHO")
			return picker.respond("P", "ECHO")
		})
		measure("Filter by prompt"+of, 11, func() time.Duration {
			defer picker.respond("\x1b", "write chapter 0")
			return picker.respond("/chapter 7", "write chapter 7", "!write chapter 0")
		})
		picker.close()

		hidden := fmt.Sprintf("needle%dx", size.sessions)
		p.Ccmux(p.main, "send", panes[1], hidden)
		p.Ccmux(p.main, "send", panes[1], "write chapter again") // so that only its screen has the word
		p.Ccmux(p.main, "wait", panes[1])
		measure("Search of every pane's text"+of, 11, func() time.Duration {
			picker := view(p.World, insideTmux(p.World), p.main, "picker")
			defer picker.close()
			picker.waitFor(full...)
			return picker.respond("/"+hidden, "/"+hidden, " 1 found")
		})
	}
}

func BenchmarkStateToScreen(b *testing.B) {
	p := newProject(b, 2000, 10)
	p.startAgents(0, 10)
	file := filepath.Join(p.Home, ".claude/sessions", fmt.Sprint(p.WaitForLaunches("claude", 10)[0].PID, ".json"))
	idle := p.Read(file)
	picker := view(p.World, insideTmux(p.World), p.main, "picker")
	defer picker.close()
	picker.waitFor("Sessions 10")
	took := medians(21, func() time.Duration {
		start := time.Now()
		p.Write(file, strings.Replace(idle, `"idle"`, `"busy"`, 1))
		picker.waitFor("working")
		took := time.Since(start)
		p.Write(file, idle)
		picker.waitFor("!working")
		return took
	})
	amount("An agent's state file changes, to screen", took[0].Seconds()*1000, 40, " ms")
}

func BenchmarkLongTranscript(b *testing.B) {
	p := newProject(b, 20, 1)
	p.startAgents(0, 1)
	files, err := filepath.Glob(filepath.Join(p.Home, ".claude/projects/*/*.jsonl"))
	p.Must(err)
	turn := p.Read(files[0])
	p.Write(files[0], strings.Repeat(turn, 200<<20/len(turn)))
	compare("`show --json`, a 200 MB transcript", 21, run(p.World, p.main, "ccmux", "show", "--json"), p.listPanes(), 0)
	compare("`last`, a 200 MB transcript", 21, run(p.World, p.main, "ccmux", "last", branch(0)), p.listPanes(), 0)
}

func BenchmarkBinary(b *testing.B) {
	w := testenv.New(b)
	info, err := os.Stat(filepath.Join(w.BinDir, "ccmux"))
	w.Must(err)
	amount("Binary", float64(info.Size())/1e6, 15, " MB")
}
