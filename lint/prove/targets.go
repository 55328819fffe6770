package prove

import (
	"context"

	"harness/retro"
)

func provers() map[retro.Target]func(*trial, context.Context) error {
	return map[retro.Target]func(*trial, context.Context) error{
		retro.Task:   (*trial).proveTask,
		retro.CI:     (*trial).proveCI,
		retro.Guard:  (*trial).proveGuard,
		retro.Linter: (*trial).proveLinter,
	}
}
