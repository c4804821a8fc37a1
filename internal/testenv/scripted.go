package testenv

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/google/uuid"
)

// The scripted agent is the test binary itself, started under another name. It
// keeps a state file and a transcript as Claude Code does, takes its first
// prompt after "--", and then reads prompts from its terminal:
//
//	@hold TEXT      working, until the next line is typed; so is TEXT…
//	@bash COMMAND   waiting for permission, until the next line is typed
//	@stubborn       idle, and deaf to SIGTERM and SIGHUP from then on
//	/exit           ends
//
// Any other prompt is answered "ECHO: prompt".
func init() {
	name := filepath.Base(os.Args[0])
	if dir := scriptedDir(os.Getenv("HOME"), name); Exists(dir) {
		runScripted(dir)
		os.Exit(0)
	}
}

func scriptedDir(home, name string) string { return filepath.Join(home, ".scripted", name) }

// Launch is how a scripted agent was started.
type Launch struct {
	PID  int
	Dir  string
	Args []string
	Env  []string
}

// WaitForLaunches waits until a scripted agent has started n times, and returns every start, oldest first.
func (w *World) WaitForLaunches(name string, n int) []Launch {
	w.T.Helper()
	var files []string
	Eventually(w.T, fmt.Sprintf("%s to start %d times", name, n), func() bool {
		files, _ = filepath.Glob(filepath.Join(scriptedDir(w.Home, name), "*.gob"))
		return len(files) >= n
	})
	launches := make([]Launch, len(files))
	for i, file := range files {
		w.Must(gob.NewDecoder(strings.NewReader(w.Read(file))).Decode(&launches[i]))
	}
	return launches
}

type scripted struct {
	cwd, conversation     string
	stateFile, transcript string
	started               time.Time
	input                 *bufio.Reader
	signals               chan os.Signal
}

func runScripted(logDir string) {
	cwd, _ := syscall.Getwd()
	config := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(os.Getenv("HOME"), ".claude"))
	a := &scripted{cwd: cwd, started: time.Now(), input: bufio.NewReader(os.Stdin), signals: make(chan os.Signal, 1)}
	a.conversation = cmp.Or(after("--session-id"), after("--resume"), uuid.NewString())
	if slices.Contains(os.Args, "--fork-session") {
		a.conversation = cmp.Or(after("--session-id"), uuid.NewString())
	}
	a.conversation = strings.TrimSuffix(filepath.Base(a.conversation), ".jsonl")
	a.stateFile = filepath.Join(config, "sessions", strconv.Itoa(os.Getpid())+".json")
	a.transcript = filepath.Join(config, "projects", regexp.MustCompile("[^A-Za-z0-9]").ReplaceAllString(cwd, "-"), a.conversation+".jsonl")
	check(os.MkdirAll(filepath.Dir(a.stateFile), 0o700))
	check(os.MkdirAll(filepath.Dir(a.transcript), 0o700))

	defer os.Remove(a.stateFile)
	signal.Notify(a.signals, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT)

	fmt.Print("\x1b[?2004hscripted agent\n")
	prompt, more := after("--"), true
	if prompt == "" {
		a.setState("idle", "")
	}
	logLaunch(logDir, Launch{PID: os.Getpid(), Dir: cwd, Args: os.Args[1:], Env: os.Environ()})
	// Only now, so that an agent that a test has seen idle is never missing from the log.
	go func() {
		<-a.signals
		_ = os.Remove(a.stateFile)
		os.Exit(143)
	}()
	for more && prompt != "/exit" {
		if prompt != "" {
			a.answer(prompt)
		}
		fmt.Print("> ")
		prompt, more = a.read()
	}
}

func logLaunch(dir string, launch Launch) {
	var record strings.Builder
	check(gob.NewEncoder(&record).Encode(launch))
	path := filepath.Join(dir, fmt.Sprintf("%d-%d", time.Now().UnixNano(), launch.PID))
	check(os.WriteFile(path, []byte(record.String()), 0o600))
	check(os.Rename(path, path+".gob"))
}

// after returns the argument that follows a flag.
func after(flag string) string {
	if at := slices.Index(os.Args, flag); at >= 0 && at+1 < len(os.Args) {
		return os.Args[at+1]
	}
	return ""
}

// read takes one line, or all the lines of a paste.
func (a *scripted) read() (prompt string, more bool) {
	const pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	for prompt == "" || strings.Count(prompt, pasteStart) > strings.Count(prompt, pasteEnd) {
		line, err := a.input.ReadString('\n')
		if err != nil {
			return "", false
		}
		prompt += line
	}
	return strings.TrimSpace(strings.NewReplacer(pasteStart, "", pasteEnd, "").Replace(prompt)), true
}

func (a *scripted) answer(prompt string) {
	a.record("user", `"origin":{"kind":"human"},"message":{"role":"user","content":`+toJSON(prompt)+"}")
	a.setState("busy", "")
	reply := "ECHO: " + prompt
	verb, rest, _ := strings.Cut(prompt, " ")
	if strings.HasSuffix(prompt, "…") {
		verb = "@hold"
	}
	switch verb {
	case "@hold":
		fmt.Println("Working… esc to interrupt")
		a.read()
		a.record("queue-operation", `"operation":"enqueue"`)
		reply = "RELEASED"
	case "@bash":
		a.record("assistant", `"message":{"role":"assistant","content":[{"type":"tool_use","id":"toolu_1","name":"Bash","input":{"command":`+toJSON(rest)+"}}]}")
		a.setState("waiting", "permission prompt")
		fmt.Printf("Bash command\n  %s\nDo you want to proceed?\n", rest)
		a.read()
		a.record("user", `"message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_1","content":""}]}`)
		reply = "DONE"
	case "@stubborn":
		signal.Ignore(syscall.SIGTERM, syscall.SIGHUP)
	}
	a.record("assistant", `"message":{"role":"assistant","content":[{"type":"text","text":`+toJSON(reply)+"}]}")
	fmt.Printf("\x1b[2J\x1b[H\x1b[32m%.300s\x1b[0m\n", reply)
	a.setState("idle", "")
}

func (a *scripted) record(kind, fields string) {
	file, err := os.OpenFile(a.transcript, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	check(err)
	defer file.Close()
	fmt.Fprintf(file, `{"type":%q,"uuid":%q,"timestamp":%q,"cwd":%s,"sessionId":%q,"isSidechain":false,%s}`+"\n",
		kind, uuid.NewString(), time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), toJSON(a.cwd), a.conversation, fields)
}

func (a *scripted) setState(status, waitingFor string) {
	procStart := ""
	if stat, err := os.ReadFile("/proc/self/stat"); err == nil {
		procStart = strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))[19]
	}
	check(os.WriteFile(a.stateFile, fmt.Appendf(nil,
		`{"pid":%d,"sessionId":%q,"cwd":%s,"startedAt":%d,"procStart":%q,"kind":"interactive","entrypoint":"cli","tmux":%q,"status":%q,"waitingFor":%q,"updatedAt":%d,"statusUpdatedAt":%[9]d}`,
		os.Getpid(), a.conversation, toJSON(a.cwd), a.started.UnixMilli(), procStart, "work:@0."+os.Getenv("TMUX_PANE"), status, waitingFor, time.Now().UnixMilli()), 0o600))
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
