package bench

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"
)

var soakFor = flag.Duration("soak", 10*time.Second, "how long BenchmarkSoak keeps the views open")

// BenchmarkSoak leaves a sidebar, a picker and a Worktrees panel open while agents, panes and
// worktrees come and go. It fails on a missing row, a ghost row, a crash or a leak.
func BenchmarkSoak(b *testing.B) {
	p := newProject(b, 20, 0)
	p.LoadPlugin()
	client := attach(p.World)
	p.Ccmux(p.main, "sidebar", "--toggle")
	inside := insideTmux(p.World)
	picker, panel := view(p.World, inside, p.main, "picker"), view(p.World, inside, p.main, "picker", "--view", "worktrees")
	defer picker.close()
	defer panel.close()
	client.waitFor("Sessions 0")
	picker.waitFor("Sessions 0")
	picker.press("P")
	pids := map[string]string{
		"sidebar":         p.Tmux("list-panes", "-a", "-f", "#{m:*--rail,#{pane_start_command}}", "-F", "#{pane_pid}"),
		"picker":          strconv.Itoa(picker.cmd.Process.Pid),
		"Worktrees panel": strconv.Itoa(panel.cmd.Process.Pid),
	}

	random := rand.New(rand.NewPCG(1, 2))
	type worker struct{ name, dir, pane string }
	var alive []worker
	halfway, changes := map[string]footprint{}, 0
	for start := time.Now(); time.Since(start) < *soakFor; changes++ {
		var shows string
		if random.IntN(8) >= len(alive) {
			name := fmt.Sprintf("w%05d", changes)
			dir := p.Worktree(p.main, name)
			prompt := []string{"hello", "@hold on", "@bash ls"}[random.IntN(3)]
			alive, shows = append(alive, worker{name, dir, p.Window("work", dir, "claude", "--", prompt)}), name
		} else {
			at := random.IntN(len(alive))
			gone := alive[at]
			if alive, shows = slices.Delete(alive, at, at+1), "!"+gone.name; random.IntN(2) == 0 {
				p.Ccmux(p.main, "kill", gone.pane)
			} else {
				p.Tmux("kill-pane", "-t", gone.pane)
			}
			p.Git(p.main, "worktree", "remove", "--force", gone.dir)
		}
		for _, screen := range []*terminal{picker, panel} {
			screen.waitFor(shows, fmt.Sprintf("Sessions %d ", len(alive)))
		}
		client.waitFor(fmt.Sprintf("Sessions %d ", len(alive)))
		if len(halfway) == 0 && time.Since(start) > *soakFor/2 {
			for name, pid := range pids {
				halfway[name] = p.footprint(pid)
			}
		}
	}
	for name, pid := range pids {
		before, after := halfway[name], p.footprint(pid)
		printRow(fmt.Sprintf("The %s after %v and %d changes", name, *soakFor, changes), after.String(), "halfway: "+before.String(), 0, 0, "")
		if after.residentKiB > before.residentKiB+8<<10 || after.files > before.files+20 {
			b.Errorf("the %s leaks", name)
		}
	}
}

type footprint struct{ residentKiB, files int }

func (f footprint) String() string {
	return fmt.Sprintf("%.1f MiB, %d open files", float64(f.residentKiB)/1024, f.files)
}

func (p *project) footprint(pid string) footprint {
	files, err := os.ReadDir("/proc/" + pid + "/fd")
	p.Must(err)
	_, resident := p.usage([]string{pid})
	return footprint{resident, len(files)}
}
