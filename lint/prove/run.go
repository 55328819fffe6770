package prove

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"harness/retro"
	"harness/retro/process"
)

// invocation is a command to run in the scratch checkout.
type invocation struct {
	// dir is relative to the top of the repository.
	dir  string
	argv []string
	env  []string
}

// outcome is how a command ended. A status other than zero is a result, not an error.
type outcome struct {
	status         int
	stdout, stderr string
}

// run runs a program that the checkout or PATH has, without credentials or downloads, and within the time limit.
func (t *trial) run(ctx context.Context, in invocation) (outcome, error) {
	program, err := t.lookPath(in.dir, in.argv[0])
	if err != nil {
		return outcome{}, err
	}
	root, err := t.scratch(ctx)
	if err != nil {
		return outcome{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, t.Timeout, fmt.Errorf("%s did not finish in %s", in.argv[0], t.Timeout))
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := process.Command(ctx, program, in.argv[1:]...)
	cmd.Dir, cmd.Env = filepath.Join(root, in.dir), append(environment(), in.env...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err = cmd.Run()
	if ctx.Err() != nil {
		return outcome{}, context.Cause(ctx)
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return outcome{}, fmt.Errorf("run %s: %w", in.argv[0], err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}, nil
}

// lookPath prefers the version of a tool that the project has installed in dir or above it.
func (t *trial) lookPath(dir, name string) (string, error) {
	for dir = path.Clean(dir); t.Checkout != ""; dir = path.Dir(dir) {
		for _, bin := range []string{"node_modules/.bin", ".venv/bin", ".venv/Scripts", "venv/bin", "venv/Scripts"} {
			program, err := exec.LookPath(filepath.Join(t.Checkout, dir, bin, name))
			if err != nil {
				continue
			}
			if top, _, _ := strings.Cut(bin, "/"); t.repo.Exists(path.Join(dir, top)) {
				return program, t.needConsent() // committed, so it is the repository's code
			}
			return program, nil
		}
		if dir == "." {
			break
		}
	}
	program, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is not installed", name)
	}
	return program, nil
}

// excerpt shortens a tool's complaint for a pull request, which must not show where anything is installed either.
func (t *trial) excerpt(complaint string) string {
	folders := regexp.MustCompile(`(^|[\s("'=]|file://)(?:[A-Z]:)?(?:[/\\][^\s/\\]+)+[/\\]`)
	return retro.Clip(folders.ReplaceAllString(t.scrub(complaint), "$1"), 240)
}

// lastWords is the end of a failed command's output.
func (t *trial) lastWords(result outcome) string {
	lines := strings.Split(strings.TrimSpace(result.stdout+result.stderr), "\n")
	return t.excerpt(strings.Join(lines[max(0, len(lines)-3):], " "))
}

// scrub takes this machine's paths out of a tool's output.
func (t *trial) scrub(text string) string {
	home, _ := os.UserHomeDir()
	for _, place := range [][2]string{{t.root(), "."}, {t.temp, "."}, {t.Checkout, "."}, {home, "~"}} {
		if filepath.IsAbs(place[0]) && len(place[0]) > 1 {
			text = strings.ReplaceAll(text, place[0], place[1])
		}
	}
	return text
}

// environment passes on only what tools need to find themselves and their caches: a token can have any name.
func environment() []string {
	needed := strings.Fields(`PATH HOME USER LANG LC_ALL TMPDIR XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME
		GOROOT GOPATH GOCACHE GOMODCACHE GOFLAGS GOTOOLCHAIN GOEXPERIMENT CGO_ENABLED CC CXX PKG_CONFIG_PATH SDKROOT
		ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR VOLTA_HOME PYENV_ROOT
		SYSTEMROOT COMSPEC PATHEXT TEMP TMP USERPROFILE APPDATA LOCALAPPDATA`)
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(needed, strings.ToUpper(name))
	})
	return append(env, "NO_COLOR=1", "GOPROXY=off", "GONOPROXY=none", "npm_config_offline=true",
		"COREPACK_ENABLE_NETWORK=0", "UV_OFFLINE=1", "PIP_NO_INDEX=1", "MISE_OFFLINE=1", "PYTHONDONTWRITEBYTECODE=1")
}
