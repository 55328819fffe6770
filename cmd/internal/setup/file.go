package setup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"harness/cmd/internal/followup"
	"harness/gitops"
	"harness/retro/host"
)

// part is harness's part of a file. A file that does not exist has nil content.
type part interface {
	inspect(content []byte) (presence, error)
	add(content []byte) ([]byte, error)
	// strip is for content in which inspect found a program.
	strip(content []byte) ([]byte, error)
}

// presence is what a file holds of harness.
type presence struct {
	// program is the executable that the file runs, and empty if harness is not in the file.
	program string
	// complete is false if some of what init writes is missing.
	complete bool
}

// file is a place where init may write, as it is now.
type file struct {
	part
	presence
	// path is free of links. name is that path within the working tree at root; a personal file has neither.
	path, root, name string
	// purpose is told to the person.
	purpose string
	// wanted is the executable that the file should run.
	wanted  string
	content []byte
}

var errOutside = errors.New("it is a link that leads out of the repository's files")

// inRepository opens a file of a working tree, and follows only the links that stay within it.
func inRepository(root, name string, f file) (*file, error) {
	var err error
	if f.path, err = gitops.RealPath(root, name); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", name, errOutside)
	} else if err != nil {
		return nil, err
	}
	within, err := filepath.Rel(root, f.path)
	f.root, f.name = root, filepath.ToSlash(within)
	if err != nil || !filepath.IsLocal(within) || slices.Contains(strings.Split(strings.ToLower(f.name), "/"), ".git") {
		return nil, fmt.Errorf("%s: %w", name, errOutside)
	}
	return &f, f.read()
}

func (f *file) read() (err error) {
	if f.content, err = os.ReadFile(f.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if f.presence, err = f.inspect(f.content); err != nil {
		return f.faulty(err)
	}
	return nil
}

func (f *file) faulty(err error) error {
	return fmt.Errorf("%s: %w; correct the file and try again", f.label(), err)
}

func (f *file) label() string { return cmp.Or(f.name, f.path) }

// places are the files that may hold one agent's hooks. Any of them may be nil.
type places struct {
	// shared is for the team and local for one person; for most agents they are two views of one file.
	shared, local *file
	// personal is in the agent's home folder.
	personal *file
	// switchOff is the setting that keeps the agent's hooks from running.
	switchOff host.Setting
}

// off names the setting and the file that keep all hooks from running, if any do. The first file to set it decides.
func (p places) off() string {
	keys := p.switchOff.Keys
	for _, f := range p.all() {
		root, _ := parse(f.content) // a file that does not parse sets nothing
		if value := root.Find(pointer(keys...)); keys != nil && value != nil {
			if fmt.Sprint(value.Value) != fmt.Sprint(p.switchOff.Value) {
				break
			}
			return strings.Join(keys, ".") + " in " + f.label()
		}
	}
	return ""
}

func (p places) all() []*file {
	return slices.DeleteFunc([]*file{p.local, p.shared, p.personal}, func(f *file) bool { return f == nil })
}

func hookPlaces(location gitops.Location, agent host.Hooked, program string) (p places, err error) {
	hooks := agent.Hooks()
	p.switchOff = hooks.Off
	describe := func(program, clone string) file {
		f := file{purpose: agent.Profile().Title + " hooks", wanted: program, part: plugin(program)}
		if !hooks.Plugin {
			f.part = settings{hooks, hookCommand{program: program, host: agent.Profile().Name, clone: clone}}
		}
		return f
	}
	if p.local, err = inRepository(location.Root, hooks.File, describe(program, "")); err != nil && !errors.Is(err, errOutside) {
		return p, err
	}
	if p.shared, err = inRepository(location.Root, cmp.Or(hooks.SharedFile, hooks.File), describe(name, "")); err != nil && !errors.Is(err, errOutside) {
		return p, err
	}
	if hooks.HomeFile == "" || !filepath.IsAbs(hooks.Home) {
		return p, nil
	}
	personal := describe(program, location.CommonDir)
	if personal.path, err = gitops.RealPath(hooks.Home, hooks.HomeFile); err != nil {
		return p, err
	}
	p.personal = &personal
	return p, personal.read()
}

func skillFile(root string, agent host.Hooked, program string) (*file, error) {
	return inRepository(root, skillPath(agent), file{part: skill(program), purpose: "the /retro skill", wanted: program})
}

// workflowFile is the workflow that runs harness sync. Its content matters only for writing it.
func workflowFile(root string, content []byte) (*file, error) {
	part := whole{content: string(content), program: func(string) string { return name }}
	return inRepository(root, followup.WorkflowFile, file{part: part, purpose: "runs harness sync on GitHub; commit it", wanted: name})
}

// Installation is where an agent's hooks stand.
type Installation struct {
	File string
	// Program is the executable that the hooks run.
	Program string
	// Complete is false if an event is missing, or a plugin is out of date.
	Complete bool
	// Off names a setting, and its file, that keeps the hooks from running.
	Off string
}

// Installed finds an agent's hooks. Without any, File is empty.
func Installed(location gitops.Location, agent host.Hooked) (Installation, error) {
	program, _, err := Program()
	if err != nil {
		return Installation{}, err
	}
	p, err := hookPlaces(location, agent, program)
	var found Installation
	for _, f := range p.all() {
		if f.program != "" && !found.Complete {
			found = Installation{File: f.label(), Program: f.program, Complete: f.complete, Off: p.off()}
		}
	}
	return found, err
}
