package redact_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"harness/retro/redact"
	"harness/retro/redact/redacttest"
)

// The package reads the environment once.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"HOME": "/data/people/zuser", "USERPROFILE": "/data/people/zuser", "BETTERLEAKS_CONFIG_TOML": "title = 'no rules'"} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func TestPlantedSecretsAreRemoved(t *testing.T) {
	for _, plant := range redacttest.Plants() {
		for _, text := range []string{plant.Text, "No.\r\nTake " + plant.Text + " and retry.\r\n"} {
			clean := redact.Text(text)
			if strings.Contains(clean, plant.Private) {
				t.Errorf("%s is left in %q", plant.Kind, clean)
			}
			if again := redact.Text(clean); again != clean {
				t.Errorf("%s: a second pass turned %q into %q", plant.Kind, clean, again)
			}
		}
	}
}

func TestAVendorsPrefixIsEnough(t *testing.T) {
	for _, prefix := range []string{"sk-ant-api03-", "sk-proj-", "sk-", "ghp_", "github_pat_", "xoxb-", "AKIA"} {
		key := prefix + "ABCDABCDABCDABCD"
		if prefix == "sk-" {
			key += "abcd"
		}
		if got := redact.Text("never paste " + key + ", ever"); got != "never paste [redacted], ever" {
			t.Errorf("got %q", got)
		}
	}
}

func TestOrdinaryTextIsKept(t *testing.T) {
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
		if clean := redact.Text(text); clean != text {
			t.Errorf("got  %s\nwant %s", clean, text)
		}
	}
}

func TestMarksKeepTheSentence(t *testing.T) {
	got := redact.Text("The password is plum" + "Tree7. See /home/zuser/a.txt, /data/people/zuser/b.txt or zuser@example.com.")
	if want := "The password is [redacted]. See ~/a.txt, ~/b.txt or [email]."; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSecretsSaysWhere(t *testing.T) {
	token := redacttest.Plants()[0].Text
	text := "Ask zuser@example.com in /home/zuser.\n\nGH_TOKEN=" + token + "\n"
	found := redact.Secrets(text)
	if len(found) != 1 || found[0].Line != 3 || found[0].Kind != "github-pat" || text[found[0].Start:found[0].End] != token {
		t.Errorf("got %+v", found)
	}
}

func TestColourAndPunctuationHideNoSecret(t *testing.T) {
	for _, around := range []string{"\x1b[1;32m%s\x1b[0m", "(%s)", "Try %s.", "Is it %s? Yes.", "%s, then", "[%s]", "<b>%s</b>", "**%s**", "“%s”"} {
		for _, plant := range redacttest.Plants() {
			if clean := redact.Text(fmt.Sprintf(around, plant.Text)); strings.Contains(clean, plant.Private) {
				t.Errorf("%s is left in %q", plant.Kind, clean)
			}
		}
	}
}
