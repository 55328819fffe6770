package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"harness/gitops/gittest"
)

// hasOwnMounts reports whether the test may mount. If not, it runs the test again in a namespace where it may.
func hasOwnMounts(t *testing.T) bool {
	const inside = "HARNESS_TEST_OWN_MOUNTS"
	if os.Getenv(inside) != "" {
		return true
	}
	unshare := []string{"--map-root-user", "--mount"}
	if output, err := exec.Command("unshare", append(unshare, "mount", "-t", "tmpfs", "none", t.TempDir())...).CombinedOutput(); err != nil {
		t.Skipf("unshare gives no mount namespace here: %v: %s", err, output)
	}
	command := exec.CommandContext(t.Context(), "unshare", append(unshare, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")...)
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), inside+"=1"), t.Output(), t.Output()
	if err := command.Run(); err != nil {
		t.Error(err)
	}
	return false
}

// disk is a small file system that holds a clone's git folder.
type disk struct {
	t   *testing.T
	dir string
}

func (w *retroWorld) moveToDisk() disk {
	d, old := disk{w.t, filepath.Join(w.clone.Dir, ".git")}, filepath.Join(w.t.TempDir(), "git")
	d.check(os.Rename(d.dir, old), os.Mkdir(d.dir, 0o700), syscall.Mount("none", d.dir, "tmpfs", 0, "size=4m"))
	w.t.Cleanup(func() { d.check(syscall.Unmount(d.dir, syscall.MNT_DETACH)) })
	d.check(os.CopyFS(d.dir, os.DirFS(old)))
	return d
}

func (d disk) check(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		d.t.Fatal(err)
	}
}

func (d disk) remount(flags uintptr) {
	d.check(syscall.Mount("", d.dir, "", syscall.MS_REMOUNT|flags, ""))
}

// fill leaves no page free, and returns a function that frees some.
func (d disk) fill() (free func(pages int)) {
	var usage syscall.Statfs_t
	d.check(syscall.Statfs(d.dir, &usage))
	ballast, size := filepath.Join(d.dir, "ballast"), int(usage.Bavail)*os.Getpagesize()
	d.check(os.WriteFile(ballast, make([]byte, size), 0o600))
	return func(pages int) {
		size -= pages * os.Getpagesize()
		d.check(os.Truncate(ballast, int64(size)))
	}
}

func TestRetroAndSyncSurviveAReadOnlyAndAFullDisk(t *testing.T) {
	if !hasOwnMounts(t) {
		return
	}
	gittest.Isolate(t)
	for name, job := range allJobs() {
		t.Run(name, func(t *testing.T) {
			w := newRetroWorld(t)
			job.start(w)
			w.starve(func() (string, error) { return job.run(w) })
			job.finish(w)
		})
	}
}

// starve runs a command on a read-only disk, on a full one, and then with a page more each time, so that one write
// after another fails. Each failure must name the way out.
func (w *retroWorld) starve(run func() (string, error)) {
	d := w.moveToDisk()
	d.remount(syscall.MS_RDONLY)
	if output, err := run(); err == nil || !strings.Contains(output, "must be able to write to the git folder") {
		w.t.Errorf("on a read-only disk: %v:\n%s", err, output)
	}
	d.remount(0)
	free := d.fill()
	for pages := 0; ; pages++ {
		output, err := run()
		if err == nil && pages > 0 {
			break
		} else if pages > 50 || !strings.Contains(output, "free some space") {
			w.t.Fatalf("with %d pages freed: %v:\n%s", pages, err, output)
		}
		free(1)
	}
	free(100)
	w.clone.Git("fsck", "--no-dangling")
}
