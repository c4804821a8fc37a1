package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"sync"

	"ccmux/internal/text"
)

// SSHD is a real sshd on loopback, behind which lies a second world.
type SSHD struct {
	// Far is the machine that every ssh destination of the first world leads to.
	Far *World
	// Client is the script behind that world's ssh, for a stand-in that takes its place.
	Client string

	mutex sync.Mutex
	state linkState
	open  []*net.TCPConn
}

type linkState int

const (
	linkUp linkState = iota
	linkDown
	linkSilent
)

// ssh and sshd find the home directory in the password file, so each file of it that they would use is named here.
const (
	sshdConfig = `HostKey %[1]s/host
AuthorizedKeysFile %[1]s/user.pub
ForceCommand %[1]s/enter
SetEnv HOME=%[2]s ZDOTDIR=%[2]s
PermitUserRC no
PermitUserEnvironment no
PasswordAuthentication no
KbdInteractiveAuthentication no
DisableForwarding yes
UsePAM no
StrictModes no
PrintMotd no
PrintLastLog no
`
	sshConfig = `HostName 127.0.0.1
Port %[2]d
HostKeyAlias far
IdentityFile %[1]s/user
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile %[1]s/known_hosts
GlobalKnownHostsFile /dev/null
UpdateHostKeys no
KexAlgorithms curve25519-sha256
`
)

// SSHD gives the world an ssh that reaches one other world and nothing else, or
// skips the test. The far side gets its environment as it is when prepare returns.
func (w *World) SSHD(prepare func(far *World)) *SSHD {
	w.T.Helper()
	server := "/usr/sbin/sshd" // which is on nobody's PATH but root's
	if !Exists(server) {
		server = Need(w.T, "sshd")
	}
	client, keygen := Need(w.T, "ssh"), Need(w.T, "ssh-keygen")
	me, err := user.Current()
	w.Must(err)
	if os.Getuid() == 0 {
		w.Must(os.MkdirAll("/run/sshd", 0o755)) // a service manager would have made it
	}
	far := New(w.T)
	prepare(far)
	dir := far.Path("ssh")
	far.Write(filepath.Join(far.Home, ".profile"), "PATH="+far.BinDir+":/usr/bin:/bin\n")
	far.WriteScript(dir+"/enter", fmt.Sprintf(`cd %s && exec env -i %s /bin/sh -c "$SSH_ORIGINAL_COMMAND"`, far.Home, text.Quote(far.Env...)))
	for _, key := range []string{"host", "user"} {
		far.Run(dir, keygen, "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", filepath.Join(dir, key))
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	w.Must(err)
	far.Write(dir+"/known_hosts", "far "+far.Read(dir+"/host.pub"))
	far.Write(dir+"/sshd_config", fmt.Sprintf(sshdConfig, dir, far.Home))
	far.Write(dir+"/ssh_config", fmt.Sprintf(sshConfig, dir, listener.Addr().(*net.TCPAddr).Port))

	s := &SSHD{Far: far, Client: "exec " + text.Quote(client, "-F", dir+"/ssh_config", "-l", me.Username) + ` "$@"`}
	w.Script("ssh", s.Client)
	w.Setenv("GIT_ALLOW_PROTOCOL", "file:ssh")
	go s.serve(listener, func() *exec.Cmd { return far.Command("/", server, "-i", "-f", dir+"/sshd_config", "-E", dir+"/log") })
	w.T.Cleanup(func() {
		_ = listener.Close()
		s.Cut()
		if w.T.Failed() {
			w.T.Logf("sshd's log:\n%s", far.Read(dir+"/log"))
		}
	})
	return s
}

// serve starts an sshd for each connection, as inetd does, which leaves the link in the test's hands.
func (s *SSHD) serve(listener *net.TCPListener, sshd func() *exec.Cmd) {
	for {
		conn, err := listener.AcceptTCP()
		if err != nil {
			return
		}
		s.mutex.Lock()
		state := s.state
		s.open = append(s.open, conn)
		s.mutex.Unlock()
		if state == linkSilent {
			continue
		}
		go func() {
			defer conn.Close()
			socket, err := conn.File()
			if err != nil {
				return
			}
			defer socket.Close()
			if cmd := sshd(); state == linkUp {
				cmd.Stdin, cmd.Stdout = socket, socket
				_ = cmd.Run() // it fails whenever a link is cut
			}
		}()
	}
}

func (s *SSHD) set(state linkState) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, conn := range s.open {
		_, _, _ = conn.CloseWrite(), conn.CloseRead(), conn.Close()
	}
	s.state, s.open = state, nil
}

// Cut drops every connection, and each new one.
func (s *SSHD) Cut() { s.set(linkDown) }

// Stall drops every connection, and leaves each new one without an answer.
func (s *SSHD) Stall() { s.set(linkSilent) }

// Mend undoes Cut and Stall.
func (s *SSHD) Mend() { s.set(linkUp) }
