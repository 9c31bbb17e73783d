package assistant

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// hideProcess closes the bot's /proc/PID/environ and memory to other processes
// of its user. Root still reads them.
func hideProcess() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }

// ownProcessGroup also ends the command if the bot is killed.
func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
