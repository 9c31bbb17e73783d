// Package child builds the real binary and runs it as a child process, for the
// tests and benchmarks that kill it or measure it from outside.
package child

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"tickler/nextcloud"
)

// stopTimeout is how long a process may take to stop.
const stopTimeout = 20 * time.Second

// Build compiles tickler, with any further flags of go build, and returns its path.
func Build(tb testing.TB, flags ...string) string {
	tb.Helper()
	binary := filepath.Join(tb.TempDir(), "tickler")
	args := slices.Concat([]string{"build", "-buildvcs=false", "-o", binary}, flags, []string{"tickler/cmd/tickler"})
	if output, err := exec.CommandContext(tb.Context(), "go", args...).CombinedOutput(); err != nil {
		tb.Fatalf("go build: %v\n%s", err, output)
	}
	return binary
}

// Daemon is one installation of `tickler run`, which can be started many times.
// It sees none of the host's settings. It is not safe for concurrent use.
type Daemon struct {
	// DataDir holds the database.
	DataDir string

	tb      testing.TB
	binary  string
	env     []string
	logPath string

	process *os.Process
	exited  chan struct{}
}

// New prepares a daemon in the zone UTC. Further settings are NAME=value.
// The test's end kills it, and shows the end of its log if the test has failed.
func New(tb testing.TB, binary string, account nextcloud.Account, settings ...string) *Daemon {
	home := tb.TempDir()
	d := &Daemon{DataDir: filepath.Join(home, "data"), tb: tb, binary: binary, logPath: filepath.Join(home, "log")}
	d.env = append([]string{
		"HOME=" + home, "TICKLER_DATA_DIR=" + d.DataDir, "TICKLER_TIMEZONE=UTC",
		"NEXTCLOUD_URL=" + account.URL, "NEXTCLOUD_USER=" + account.User, "NEXTCLOUD_APP_PASSWORD=" + account.Password,
	}, settings...)
	tb.Cleanup(func() {
		d.Kill()
		if log := d.Log(); tb.Failed() {
			tb.Logf("the end of the daemon's log:\n%s", log[max(0, len(log)-4000):])
		}
	})
	return d
}

// Start starts the process, and does not wait for it to be ready.
func (d *Daemon) Start() {
	d.tb.Helper()
	log, err := os.OpenFile(d.logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		d.tb.Fatal(err)
	}
	defer log.Close()
	cmd := exec.CommandContext(d.tb.Context(), d.binary, "run")
	cmd.Env, cmd.Stdout, cmd.Stderr = d.env, log, log
	if err := cmd.Start(); err != nil {
		d.tb.Fatal(err)
	}
	exited := make(chan struct{})
	d.process, d.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait() // the log says why
		close(exited)
	}()
}

// PID is the id of the latest process.
func (d *Daemon) PID() int { return d.process.Pid }

// Exited is closed when the latest process has ended.
func (d *Daemon) Exited() <-chan struct{} { return d.exited }

// Kill sends SIGKILL, and waits for the end.
func (d *Daemon) Kill() { d.end(syscall.SIGKILL) }

// Stop sends SIGTERM, and waits for the end.
func (d *Daemon) Stop() { d.end(syscall.SIGTERM) }

func (d *Daemon) end(signal os.Signal) {
	if d.process == nil {
		return
	}
	_ = d.process.Signal(signal) // it may have ended already
	select {
	case <-d.exited:
	case <-time.After(stopTimeout):
		d.tb.Errorf("the daemon still runs %v after the signal %q", stopTimeout, signal)
	}
}

// Log returns what all its processes have written.
func (d *Daemon) Log() string {
	log, _ := os.ReadFile(d.logPath) // there is none before the first start
	return string(log)
}
