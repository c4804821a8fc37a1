package bench

import (
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// BenchmarkSidebars has ten windows with an agent each. Every sidebar has been seen, and one is in view.
func BenchmarkSidebars(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("it reads /proc")
	}
	p := newProject(b, 2000, 10)
	panes := p.startAgents(0, 10)
	p.LoadPlugin()
	p.Tmux("kill-window", "-t", "=work:0")
	client := attach(p.World)
	measure("`sidebar --toggle`, 10 windows", 5, func() time.Duration {
		defer p.Ccmux(p.main, "sidebar", "--toggle")
		return run(p.World, p.main, "ccmux", "sidebar", "--toggle")()
	})
	p.Ccmux(p.main, "sidebar", "--toggle")
	for i, pane := range panes {
		p.Tmux("select-window", "-t", pane)
		client.waitFor("Sessions 10", "? help", "ECHO: write chapter "+strconv.Itoa(i))
	}
	time.Sleep(10 * time.Second) // until the hidden ones are asleep
	pids := strings.Fields(p.Tmux("list-panes", "-a", "-f", "#{m:*--rail,#{pane_start_command}}", "-F", "#{pane_pid}"))
	if len(pids) != 10 {
		b.Fatalf("found %d sidebars", len(pids))
	}
	const spell = 30 * time.Second
	server := []string{p.Format("=work:", "#{pid}")}
	before, _ := p.usage(pids)
	serverBefore, _ := p.usage(server)
	time.Sleep(spell)
	serverAfter, _ := p.usage(server)
	after, resident := p.usage(pids)
	amount("Ten sidebars, idle: memory", float64(resident)/1024, 150, " MiB")
	amount("Ten sidebars, idle: processor", 100*float64(after-before)/float64(spell), 0.4, "% of a core")
	amount("The tmux server meanwhile: processor", 100*float64(serverAfter-serverBefore)/float64(spell), 0, "% of a core")
}

// usage adds up processor time, with that of the programs that they have run, and resident KiB.
func (p *project) usage(pids []string) (busy time.Duration, resident int) {
	field := func(file, after string, i int) int {
		_, rest, _ := strings.Cut(p.Read(file), after)
		n, err := strconv.Atoi(strings.Fields(rest)[i])
		p.Must(err)
		return n
	}
	for _, pid := range pids {
		threads, err := filepath.Glob("/proc/" + pid + "/task/*/schedstat")
		p.Must(err)
		for _, thread := range threads {
			busy += time.Duration(field(thread, "", 0))
		}
		const childUser, childSystem, tick = 13, 14, 10 * time.Millisecond
		stat := "/proc/" + pid + "/stat"
		busy += time.Duration(field(stat, ")", childUser)+field(stat, ")", childSystem)) * tick
		resident += field("/proc/"+pid+"/status", "VmRSS:", 0)
	}
	return busy, resident
}
