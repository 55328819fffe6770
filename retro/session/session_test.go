package session

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// readLines returns the member "n" of each record.
func readLines(t *testing.T, text string, from Cursor) (numbers []int, coverage Coverage) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	stream := NewStream(Query{From: from}, nil)
	coverage, err := stream.Finish(stream.Lines(path, func(record []byte) error {
		var n int
		err := stream.Members(record, func(name string) any { return map[string]any{"n": &n}[name] })
		if err == nil {
			numbers = append(numbers, n)
		}
		return err
	}))
	if err != nil {
		t.Fatal(err)
	}
	return numbers, coverage
}

func TestAHalfWrittenLineIsLeftForTheNextRead(t *testing.T) {
	for _, start := range []string{"", "\ufeff"} {
		text := start + `{"n":1}` + "\n" + `{"x":{},"n":2}` + "\r\n" + `{"n":3}`
		for cut := len(start); cut <= len(text); cut++ {
			before, coverage := readLines(t, text[:cut], Cursor{})
			after, _ := readLines(t, text, coverage.Next)
			if got := slices.Concat(before, after); !slices.Equal(got, []int{1, 2, 3}) {
				t.Errorf("cut at %d: read %v, then %v", cut, before, after)
			}
		}
	}
}

func TestBadLinesAreCounted(t *testing.T) {
	numbers, coverage := readLines(t, strings.Join([]string{
		`{"n":1,"x":"\ud83d"}`,
		`{"n":2,"x":"` + strings.Repeat("x", MaxRecord) + `"}`,
		`{"n":3,"x":` + strings.Repeat("[", 20000) + strings.Repeat("]", 20000) + `}`,
		`n":4}`,
		`{"n":5,"x":"` + strings.Repeat("x", 1<<20) + `"}`,
		`{"n":6`,
	}, "\n"), Cursor{})
	want := map[string]int{SkipLong: 1, SkipDeep: 1, SkipMalformed: 1, SkipUnfinished: 1}
	if !slices.Equal(numbers, []int{1, 5}) || coverage.Records != 2 || coverage.FirstUnread != 2 || !maps.Equal(coverage.Skipped, want) {
		t.Errorf("read %v with %+v", numbers, coverage)
	}
}

func TestLinesThatEndInCRAreNotTakenForAnUnfinishedOne(t *testing.T) {
	_, coverage := readLines(t, `{"n":1}`+"\n"+`{"n":2}`+"\r"+`{"n":3}`+"\r", Cursor{})
	if !maps.Equal(coverage.Skipped, map[string]int{SkipMalformed: 1}) {
		t.Errorf("got %+v", coverage)
	}
}

func TestSpoken(t *testing.T) {
	for text, want := range map[string]string{
		"<ide_selection>a</ide_selection> <new-tag n=1>b</new-tag>\nuse tabs": "use tabs",
		"use tabs\n<system-reminder>a</system-reminder>":                      "use tabs",
		"<system-reminder>a</system-reminder><bash-input>ls</bash-input> b":   "",
		"<div>a</div> is misaligned":                                          "<div>a</div> is misaligned",
		"<date-picker> needs a label":                                         "<date-picker> needs a label",
		"why is there a <system-reminder> tag?":                               "why is there a <system-reminder> tag?",
	} {
		if got := Spoken(text); got != want {
			t.Errorf("Spoken(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOutputKeepsWholeWordsOfBothEnds(t *testing.T) {
	const word = "é\"secret\"é"
	for _, separator := range []string{" ", "\n", " \n"} {
		text := "first " + strings.Repeat(word+separator, 500) + "last"
		var output Output
		if err := Decode([]byte(strconv.Quote(text)), &output); err != nil {
			t.Fatal(err)
		}
		rest := strings.Fields(strings.ReplaceAll(output.Ends, word, ""))
		if !slices.Equal(rest, []string{"first", "…", "last"}) || len(output.Ends) > 2*keptEnd+4 || output.Bytes != len(text) {
			t.Errorf("kept %q of %d bytes", output.Ends, output.Bytes)
		}
	}
}

// FuzzMembers holds the scanner to what the strict decoder makes of a record that the latter accepts.
func FuzzMembers(f *testing.F) {
	for _, name := range []string{"s", "b", "n", "other"} {
		for _, value := range []string{
			`"a"`, `"a\n\u00e9\\"`, `"\ud83d"`, `"\ud83d\ude00"`, "\"\xff\"", `true`, `false`, `null`, `-7`, `[]`, `{}`,
			`[{"a":[1.5e3,"]\"",null]}, {}]`,
		} {
			f.Add(`{ "` + name + `" : ` + value + ` }`)
		}
	}
	f.Fuzz(func(t *testing.T, record string) {
		got, err := scanMembers(record)
		var want members
		escapesLetter := strings.Contains(record, `\u006`) || strings.Contains(record, `\u007`) // names are taken as written
		if escapesLetter || json.Unmarshal([]byte(record), &want, jsontext.AllowInvalidUTF8(true)) != nil {
			return
		}
		// The two replace a run of invalid bytes by a different number of marks.
		got.S, want.S = strings.ReplaceAll(got.S, "\ufffd", ""), strings.ReplaceAll(want.S, "\ufffd", "")
		if err != nil || got != want {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	})
}

func TestMembersRefusesADamagedRecord(t *testing.T) {
	for _, record := range []string{
		`{"s":"a}`, `{"s":"\x"}`, `{"s":1}`, `{"b":tru}`, `{"b":"true"}`, `{"n":1.5}`, `{"n":99999999999999999999}`, `{"n":}`,
		`{"n":1}{"n":2}`, `{"n":1,}`, `{"n" 1}`, `{"other":[}]}`, `{"other":[1 2]}`, `{"other":{1:2}}`, `{"other":[{"a":1}`, `{"s":"cut{"s":"next"}`,
	} {
		if got, err := scanMembers(record); err == nil {
			t.Errorf("%s was read as %+v", record, got)
		}
	}
}

type members struct {
	S string `json:"s"`
	B bool   `json:"b"`
	N int64  `json:"n"`
}

func scanMembers(record string) (got members, err error) {
	err = NewStream(Query{}, nil).Members([]byte(record), func(name string) any {
		return map[string]any{"s": &got.S, "b": &got.B, "n": &got.N}[name]
	})
	return got, err
}
