package testenv

import (
	"encoding/json"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// GitHub stands in for every GitHub host, on a unix socket that gh's settings
// point to. It answers the queries that ccmux sends, and no others.
type GitHub struct {
	w *World

	mu       sync.Mutex
	repos    map[string]*GitHubRepo
	delay    time.Duration
	fault    Fault
	requests []GitHubRequest
	// held counts down the requests to answer before the rest wait for released.
	held     int
	released chan struct{}
}

// GitHubRequest is an entry in the stand-in's log.
type GitHubRequest struct {
	Host      string         `json:"-"`
	Token     string         `json:"-"`
	Query     string         `json:"query"`
	Variables map[string]any `json:"variables"`
}

// Operation is the query's name: BranchPRs, OpenWork, Detail or Viewer.
func (r GitHubRequest) Operation() string {
	return strings.FieldsFunc(r.Query, func(c rune) bool { return c == ' ' || c == '(' })[1]
}

// Fault is a way for GitHub to fail.
type Fault string

// PartialReply nulls the first entry of each list; ChecksRefused withholds every pull request's checks.
const (
	Healthy        Fault = ""
	Unauthorized   Fault = "unauthorized"
	BadGateway     Fault = "bad-gateway"
	RateLimited    Fault = "rate-limited"
	SecondaryLimit Fault = "secondary-limit"
	NullData       Fault = "null-data"
	EmptyReply     Fault = "empty-reply"
	PartialReply   Fault = "partial-reply"
	ChecksRefused  Fault = "checks-refused"
	Hang           Fault = "hang"
	Unreachable    Fault = "unreachable"
)

// GitHub starts the stand-in and logs the world in to github.com as "me".
// Call it before starting tmux, whose server keeps the environment it began with.
func (w *World) GitHub() *GitHub {
	w.T.Helper()
	g := &GitHub{w: w, repos: map[string]*GitHubRepo{}}
	socket := w.Path("github.sock")
	listener, err := net.Listen("unix", socket)
	w.Must(err)
	server := &http.Server{Handler: http.HandlerFunc(g.serve)}
	go func() { _ = server.Serve(listener) }()
	w.T.Cleanup(func() { _ = server.Close() })
	w.Write(filepath.Join(w.Home, ".config/gh/config.yml"), "http_unix_socket: "+socket+"\n")
	w.Setenv("GH_PATH", filepath.Join(w.BinDir, "gh")) // never the machine's own
	g.LogIn("github.com")
	return g
}

// LogIn makes these the hosts that gh knows, each with the token "token-for-HOST". With none it logs out.
func (g *GitHub) LogIn(hosts ...string) {
	var file strings.Builder
	for _, host := range hosts {
		file.WriteString(host + ":\n  user: me\n  oauth_token: token-for-" + host + "\n")
	}
	g.w.Write(filepath.Join(g.w.Home, ".config/gh/hosts.yml"), file.String())
}

// Fail makes every request from now on fail in one way.
func (g *GitHub) Fail(fault Fault) { g.change(func() { g.fault = fault }) }

// Delay slows every answer.
func (g *GitHub) Delay(d time.Duration) { g.change(func() { g.delay = d }) }

// HoldAfter answers n more requests, and keeps the rest waiting until release is called.
func (g *GitHub) HoldAfter(n int) (release func()) {
	released := make(chan struct{})
	g.change(func() { g.held, g.released = n, released })
	return sync.OnceFunc(func() { close(released) })
}

// Requests is the log so far.
func (g *GitHub) Requests() (log []GitHubRequest) {
	g.change(func() { log = slices.Clone(g.requests) })
	return log
}

func (g *GitHub) change(do func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	do()
}

func (g *GitHub) serve(out http.ResponseWriter, in *http.Request) {
	request := GitHubRequest{Host: strings.TrimPrefix(in.Host, "api."), Token: strings.TrimPrefix(in.Header.Get("Authorization"), "token ")}
	if err := json.NewDecoder(in.Body).Decode(&request); err != nil {
		http.Error(out, err.Error(), http.StatusBadRequest)
		return
	}
	g.mu.Lock()
	g.requests = append(g.requests, request)
	g.held--
	delay, held, released := g.delay, g.held < 0 && g.released != nil, g.released
	g.mu.Unlock()
	if held {
		select {
		case <-released:
		case <-in.Context().Done():
		}
	}
	time.Sleep(delay)
	g.mu.Lock()
	fault, body := g.fault, g.answer(request)
	g.mu.Unlock()
	respond(out, in, fault, body)
}

func respond(out http.ResponseWriter, in *http.Request, fault Fault, body object) {
	status := http.StatusOK
	switch fault {
	case Hang:
		<-in.Context().Done()
		return
	case Unreachable:
		panic(http.ErrAbortHandler)
	case BadGateway:
		http.Error(out, "<html>Bad gateway</html>", http.StatusBadGateway)
		return
	case Unauthorized:
		status, body = http.StatusUnauthorized, object{"message": "Bad credentials"}
	case SecondaryLimit:
		out.Header().Set("Retry-After", "600")
		status, body = http.StatusForbidden, object{"message": "You have exceeded a secondary rate limit."}
	case RateLimited:
		body = object{"errors": []object{{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}}}
	case NullData:
		body = object{"data": nil}
	case EmptyReply:
		body = object{}
	}
	out.Header().Set("Content-Type", "application/json; charset=utf-8")
	out.WriteHeader(status)
	_ = json.NewEncoder(out).Encode(body)
}
