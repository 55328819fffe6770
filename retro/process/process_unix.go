//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

func killTree(cmd *exec.Cmd) error {
	// A launcher such as timeout leaves the group that it was started in, and leads one of its own.
	err := syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	if group := cmd.SysProcAttr.Pgid; group != 0 {
		return syscall.Kill(-group, syscall.SIGKILL)
	}
	return err
}

// killOnDeath has cmd start in a process group that ends with harness. Linux's parent-death signal would not reach
// the real program behind a launcher, which is how several agents are installed.
func killOnDeath(cmd *exec.Cmd) (dismiss func()) {
	group, dismiss := onDeath("kill -s KILL 0")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	return dismiss
}

func removeOnDeath(dir string) (dismiss func()) {
	_, dismiss = onDeath(`rm -rf -- "$1"`, dir)
	return dismiss
}

// onDeath leaves a script with a shell that leads a new process group. The shell waits for the end of a pipe, which
// comes however harness dies. With no shell to be had, group is 0.
func onDeath(script string, args ...string) (group int, dismiss func()) {
	shell := exec.Command("/bin/sh", append([]string{"-c", "read -r _; " + script, "sh"}, args...)...)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := shell.StdinPipe(); err != nil || shell.Start() != nil {
		return 0, func() {}
	}
	return shell.Process.Pid, func() { _, _ = shell.Process.Kill(), shell.Wait() }
}
