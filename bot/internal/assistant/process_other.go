//go:build !linux

package assistant

import "syscall"

// hideProcess has nothing to call outside Linux.
func hideProcess() error { return nil }

func ownProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
