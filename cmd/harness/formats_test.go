package main

import (
	"encoding/base64"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"

	"harness/cmd/internal/publish"
	"harness/cmd/internal/state"
	"harness/gitops/githubtest"
	"harness/retro/insight"
	"harness/retro/ledger"
	"harness/retro/provenance"
)

const formatsDir = "../../testdata/formats"

// thaw is "thaw VERSION": it makes $WORK/shop a repository with that version's files, settings and state, as if they
// had just been written, and sets $FROZEN to the fixtures' folder. Each draft's branch would be at HEAD.
func thaw(ts *testscript.TestScript, _ bool, args []string) {
	frozen, err := filepath.Abs(filepath.Join(formatsDir, args[0]))
	ts.Check(err)
	ts.Setenv("FROZEN", frozen)
	ts.Check(os.CopyFS(ts.MkAbs("."), os.DirFS(filepath.Join(frozen, "repository"))))
	commitAll(ts, false, []string{ts.ReadFile(filepath.Join(frozen, "commit.txt"))})
	ts.Check(ts.Exec("git", "rev-parse", "HEAD"))
	head, now := strings.TrimSpace(ts.ReadFile("stdout")), time.Now().Add(-time.Minute).UTC().Format(time.RFC3339)

	dir := ts.MkAbs(".git/harness")
	ts.Check(os.CopyFS(dir, os.DirFS(filepath.Join(frozen, "state"))))
	for _, name := range stateFiles(dir) {
		content := strings.ReplaceAll(ts.ReadFile(filepath.Join(dir, name)), `"/example/`, `"`+ts.Getenv("WORK")+"/")
		content = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z`).ReplaceAllString(content, now)
		content = regexp.MustCompile(`\b[0-9a-f]{40}\b`).ReplaceAllString(content, head)
		ts.Check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
}

// thawPulls is "github thaw": it adds the frozen pull requests, as merged.
func thawPulls(ts *testscript.TestScript, fake *githubtest.Server, _ []string) {
	files, err := filepath.Glob(filepath.Join(ts.Getenv("FROZEN"), "pulls", "*.md"))
	ts.Check(err)
	for _, file := range files {
		body := ts.ReadFile(file)
		marker, err := provenance.ParseMarker(body)
		ts.Check(err)
		fake.AddPull(scriptRepo, githubtest.Pull{Author: "dev", Body: body, Branch: "retro/" + filepath.Base(file), Commit: marker.Head, MergeCommit: marker.Head})
	}
}

// stateFiles lists the files of a state folder that cannot be rebuilt.
func stateFiles(dir string) []string {
	var names []string
	// A folder that cannot be read has none.
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "cache" || name == "model-cache" {
			return fs.SkipDir
		} else if err == nil && !entry.IsDir() && path.Ext(name) != ".lock" {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// requireFixtures fails if a script's repositories hold a state file of which no version is frozen.
func requireFixtures(t *testing.T, work string) {
	dirs, _ := filepath.Glob(filepath.Join(work, "*", ".git", "harness"))
	for _, dir := range dirs {
		for _, name := range stateFiles(dir) {
			if path.Dir(name) != "." { // its name varies
				name = path.Join(path.Dir(name), "*")
			}
			if frozen, _ := filepath.Glob(filepath.Join(formatsDir, "*", "state", name)); len(frozen) == 0 {
				t.Errorf("%s wrote %s, which has no fixture in testdata/formats", filepath.Base(work), name)
			}
		}
	}
}

// TestFrozenRecordsLoseNoField covers the fields that no command prints.
func TestFrozenRecordsLoseNoField(t *testing.T) {
	for name, data := range map[string]any{
		"candidates.jsonl": new(ledger.Candidate), "retros.jsonl": new(ledger.Retro), "guard-hits.jsonl": new(ledger.GuardHit),
		"predictions.jsonl": new(ledger.Prediction), "skill-tags.jsonl": new(ledger.SkillTag), "waste.jsonl": new(insight.Sighting),
		"consent.json": new(state.Consent), "drafts.json": new([]publish.Draft),
	} {
		content, err := os.ReadFile(filepath.Join(formatsDir, "v1", "state", name))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(strings.TrimSpace(strings.ReplaceAll(string(content), "\n\n", "\n"))) {
			record := struct {
				Version int `json:"v"`
				Data    any `json:"data"`
			}{Data: data}
			if err := json.Unmarshal([]byte(line), &record, json.RejectUnknownMembers(true)); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	for name, body := range filesUnder(t, filepath.Join(formatsDir, "v1", "pulls")) {
		marker, err := base64.StdEncoding.DecodeString(regexp.MustCompile(`<!-- harness:v1 (\S+)`).FindStringSubmatch(body)[1])
		if err == nil {
			err = json.Unmarshal(marker, new(provenance.Marker), json.RejectUnknownMembers(true))
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
