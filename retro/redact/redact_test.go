package redact_test

import (
	"fmt"
	"strings"
	"testing"

	"harness/retro/redact"
	"harness/retro/redact/redacttest"
)

func load(t testing.TB) *redact.Redactor {
	t.Helper()
	redactor, err := redact.New()
	if err != nil {
		t.Fatal(err)
	}
	return redactor
}

func TestPlantedSecretsAreRemoved(t *testing.T) {
	t.Setenv("BETTERLEAKS_CONFIG_TOML", "title = 'no rules'")
	redactor := load(t)
	for _, plant := range redacttest.Plants() {
		for _, text := range []string{plant.Text, "No.\r\nTake " + plant.Text + " and retry.\r\n"} {
			clean := redactor.Text(text)
			if strings.Contains(clean, plant.Private) {
				t.Errorf("%s is left in %q", plant.Kind, clean)
			}
			if again := redactor.Text(clean); again != clean {
				t.Errorf("%s: a second pass turned %q into %q", plant.Kind, clean, again)
			}
		}
	}
}

func TestAVendorsPrefixIsEnough(t *testing.T) {
	redactor := load(t)
	for _, prefix := range []string{"sk-ant-api03-", "sk-proj-", "sk-", "ghp_", "github_pat_", "xoxb-", "AKIA"} {
		key := prefix + "ABCDABCDABCDABCD"
		if prefix == "sk-" {
			key += "abcd"
		}
		if got := redactor.Text("never paste " + key + ", ever"); got != "never paste [redacted], ever" {
			t.Errorf("got %q", got)
		}
	}
}

func TestOrdinaryTextIsKept(t *testing.T) {
	redactor := load(t)
	for _, text := range []string{
		"Never log the password or the API key.",
		"The password is hashed with bcrypt, and the token is refreshed hourly.",
		"the password is wrong, the password is required",
		"Revert 9fceb02d0ae598e95dc970b74767f19372d61af8 and session 0b0e3c52-5a41-4f0e-9d3c-7f6a2b1c8e90.",
		"Edit src/home/index.ts and https://example.com/home/about, not /home/runner/work.",
		"Clone git@example.com:shop/api.git and pin actions/checkout@v4, react@18.2.0 and logo@2x.png.",
		"Set GITHUB_TOKEN=$TOKEN, API_KEY=<your key> and DB_PASSWORD=${DB_PASSWORD}.",
		"password: process.env.DB_PASSWORD, token = getToken(), max_tokens=4096, password: string",
		"Send Authorization: Bearer $TOKEN; use basic authentication only in tests.",
		"--- PASS: TestParseV2Header (0.01s)",
		"Rename TestHTTP2ServerHandlesTLS13Resumption in packages/UI/Button2/ButtonGroupV2.test.tsx.",
		"cache key: node-modules-v2-linux, primary key is customer_id",
		"Use postgres://app:${PASSWORD}@localhost/shop and docker login --password-stdin.",
		"Keys start with sk-ant- or ghp_; see task-proj-settings-overview and sk-learn-compatible-estimators.",
		"密码是必填项，不要用 npm",
	} {
		if clean := redactor.Text(text); clean != text {
			t.Errorf("got  %s\nwant %s", clean, text)
		}
	}
}

func TestMarksKeepTheSentence(t *testing.T) {
	t.Setenv("HOME", "/data/people/zuser")
	got := load(t).Text("The password is plum" + "Tree7. See /home/zuser/a.txt, /data/people/zuser/b.txt or zuser@example.com.")
	if want := "The password is [redacted]. See ~/a.txt, ~/b.txt or [email]."; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSecretsSaysWhere(t *testing.T) {
	token := redacttest.Plants()[0].Text
	text := "Ask zuser@example.com in /home/zuser.\n\nGH_TOKEN=" + token + "\n"
	found := load(t).Secrets(text)
	if len(found) != 1 || found[0].Line != 3 || found[0].Kind != "github-pat" || text[found[0].Start:found[0].End] != token {
		t.Errorf("got %+v", found)
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		load(b)
	}
}

func TestColourAndPunctuationHideNoSecret(t *testing.T) {
	redactor := load(t)
	for _, around := range []string{"\x1b[1;32m%s\x1b[0m", "(%s)", "Try %s.", "Is it %s? Yes.", "%s, then", "[%s]", "<b>%s</b>", "**%s**", "“%s”"} {
		for _, plant := range redacttest.Plants() {
			if clean := redactor.Text(fmt.Sprintf(around, plant.Text)); strings.Contains(clean, plant.Private) {
				t.Errorf("%s is left in %q", plant.Kind, clean)
			}
		}
	}
}
