package ledger

import (
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"harness/retro"
)

func TestConcurrentAppendsLoseNothing(t *testing.T) {
	log := OpenLog[int](Ledger(t.TempDir()), "numbers")
	var writers sync.WaitGroup
	for i := range 20 {
		writers.Go(func() {
			if err := log.Append(i); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if all, err := log.All(); err != nil || len(all) != 20 {
		t.Errorf("got %v, %v", all, err)
	}
}

func TestRecordCutShortDoesNotSpoilTheNext(t *testing.T) {
	log := OpenLog[string](Ledger(t.TempDir()), "words")
	if err := errors.Join(os.WriteFile(string(log), []byte(`{"v":1,"data":"cut sh`), 0o600), log.Append("whole")); err != nil {
		t.Fatal(err)
	}
	if all, err := log.All(); err != nil || len(all) != 1 || all[0] != "whole" {
		t.Errorf("got %q, %v", all, err)
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	if _, err := decode[string]([]byte(`{"v":2,"data":{"shape":"new"}}`)); !errors.Is(err, ErrNewerFormat) {
		t.Errorf("got %v", err)
	}
}

func TestCandidatesExpireButDecisionsLast(t *testing.T) {
	ledger, now := Ledger(t.TempDir()), time.Now()
	aged := func(id string, status Status, days int) Candidate {
		return Candidate{Lesson: retro.Lesson{ID: id}, Status: status, Time: now.AddDate(0, 0, -days)}
	}
	err := ledger.Remember(aged("stale", Waiting, 91), aged("refused", Waiting, 200), aged("refused", Declined, 200), aged("fresh", Waiting, 89))
	if err = errors.Join(err, ledger.Expire(now)); err != nil {
		t.Fatal(err)
	}
	got, err := ledger.Candidates(now)
	if err != nil || len(got) != 2 || got[0].Status != Declined || got[1].Lesson.ID != "fresh" {
		t.Errorf("got %+v, %v", got, err)
	}
	if stored, _ := os.ReadFile(string(ledger.candidates())); strings.Contains(string(stored), "stale") {
		t.Error("the expired candidate is still on disk")
	}
}
