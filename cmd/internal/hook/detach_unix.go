//go:build !windows

package hook

import "syscall"

// detached puts a process in a session of its own, out of reach of the signals that end the agent.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
