package process

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAbandonedScratchFoldersAreCleared(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	folders := []struct {
		name  string
		age   time.Duration
		stays bool
	}{{"job-1", 25 * time.Hour, false}, {"job-2", time.Hour, true}, {"job-2-notes", 25 * time.Hour, true}, {"3", 25 * time.Hour, true}}
	for _, folder := range folders {
		dir, then := filepath.Join(temp, folder.name), time.Now().Add(-folder.age)
		if err := errors.Join(os.MkdirAll(filepath.Join(dir, "base"), 0o700), os.Chtimes(dir, then, then)); err != nil {
			t.Fatal(err)
		}
	}
	_, remove, err := ScratchDir("job-")
	if err != nil {
		t.Fatal(err)
	}
	remove()
	for _, folder := range folders {
		if _, err := os.Stat(filepath.Join(temp, folder.name)); (err == nil) != folder.stays {
			t.Errorf("%+v: %v", folder, err)
		}
	}
}
