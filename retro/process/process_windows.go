package process

import (
	"os/exec"
	"strconv"
)

func killTree(cmd *exec.Cmd) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
}

// On Windows nothing outlasts a forced end of harness to clear up after it.

func killOnDeath(*exec.Cmd) (dismiss func()) { return func() {} }

func removeOnDeath(string) (dismiss func()) { return func() {} }
