package hook

import "syscall"

const createNoWindow = 0x08000000

// detached gives a process a hidden console of its own, so that it outlives the agent's.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | createNoWindow}
}
