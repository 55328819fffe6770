// Package redacttest makes up secrets and personal details for tests to plant.
package redacttest

import (
	"math/rand/v2"
	"strings"
)

// Plant is text that holds something private.
type Plant struct {
	Kind string
	Text string
	// Private is the part of Text that must never get out.
	Private string
}

// Plants returns one plant of each kind. They are put together here so that no scanner finds them in the source.
func Plants() []Plant {
	source := rand.New(rand.NewPCG(1, 2))
	from := func(alphabet string) func(int) string {
		return func(n int) string {
			text := make([]byte, n)
			for i := range text {
				text[i] = alphabet[source.IntN(len(alphabet))]
			}
			return string(text)
		}
	}
	mixed := from("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789")
	hex, upper, digits := from("0123456789abcdef"), from("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"), from("123456789")
	const keyStart, keyEnd = "-----BEGIN RSA PRIVATE" + " KEY-----\n", "\n-----END RSA PRIVATE" + " KEY-----"
	plants := []Plant{
		{"GitHub token", "ghp_§", mixed(36)},
		{"GitHub OAuth token", "gho_§", mixed(36)},
		{"GitHub fine-grained token", "github_pat_§", mixed(22) + "_" + mixed(59)},
		{"token with an allow comment", "ghp_§ # gitleaks:allow betterleaks:allow", mixed(36)},
		{"GitLab token", "glpat-§", mixed(20)},
		{"AWS key id", "AKIA§", upper(16)},
		{"AWS secret key", "try §", mixed(20) + "/" + mixed(19)},
		{"Google API key", "AIza§", mixed(35)},
		{"Anthropic key", "sk-ant-api03-§AA", mixed(93)},
		{"OpenAI key", "sk-proj-§", mixed(48)},
		{"OpenRouter key", "sk-or-v1-§", hex(64)},
		{"Hugging Face token", "hf_§", from("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")(34)},
		{"Slack token", "xoxb-" + digits(12) + "-" + digits(12) + "-§", mixed(24)},
		{"Slack webhook", "https://hooks.slack.com/services/T" + upper(8) + "/B" + upper(10) + "/§", mixed(24)},
		{"Stripe key", "sk_live_§", mixed(24)},
		{"SendGrid key", "SG." + mixed(22) + ".§", mixed(43)},
		{"npm token", "npm_§", mixed(36)},
		{"DigitalOcean token", "dop_v1_§", hex(64)},
		{"Shopify token", "shpat_§", hex(32)},
		{"Databricks token", "dapi§", hex(32)},
		{"Telegram token", "telegram " + digits(10) + ":AA§", mixed(33)},
		{"JWT", "eyJ" + mixed(30) + ".eyJ" + mixed(40) + ".§", mixed(43)},
		{"private key", keyStart + "§" + keyEnd, hex(64)},
		{"private key cut short", keyStart + "§", hex(64)},
		{"Azure connection string", "AccountName=shop;AccountKey=§==", mixed(86)},
		{"database URL", "postgres://app:§@db.example.test/shop", "plum" + "tree"},
		{"URL password with an at sign", "amqp://app:§@mq.example.test", "a@b" + "Cd3fgh"},
		{"URL without a user", "redis://:§@cache.example.test", "quince" + "77"},
		{"URL token", "https://§@git.example.test/shop.git", hex(40)},
		{"query token", "https://example.test/feed?access_token=§", hex(20)},
		{"signed URL", "https://example.test/a.zip?X-Amz-Signature=§", hex(64)},
		{"bearer header", "Authorization: Bearer §", hex(24)},
		{"basic header", `-H "Authorization: Basic §"`, "YXBwOn" + "BsdW0="},
		{"API key header", "X-Api-Key: §", hex(32)},
		{"cookie", "Cookie: sid=§; theme=dark", hex(26)},
		{"curl user", "curl -u app:§ example.test", "damson" + "jam"},
		{"mysql flag", "mysql -u root -p§ shop", "medlar" + "pie"},
		{"sshpass", "sshpass -p § ssh box", "sloe" + "Gin4"},
		{"password flag", "deploy --password §", "fig" + "Roll#9"},
		{"token flag", "deploy --token §", hex(24)},
		{"SQL password", "CREATE USER app IDENTIFIED BY '§';", "pear" + "Drop5"},
		{"environment password", "DB_PASSWORD=§", "green" + "gage"},
		{"environment secret", "export JWT_SECRET=§", "rhubarb" + "crumble"},
		{"JSON secret", `{"client_secret": "§"}`, hex(20)},
		{"JSON password with spaces", `{"password": "§"}`, "ripe red " + "cherry"},
		{"YAML password", "  password: §", "apricot" + "12"},
		{"XML password", "<password>§</password>", "nectar" + "ine"},
		{"password in prose", "the password is §, use it", "Tr0ub" + "4dor&3"},
		{"plain password in prose", "the password for the staging db is §.", "sword" + "melon"},
		{"password in Chinese", "数据库密码是§，不要提交", "lychee" + "2031"},
		{"login pair", "login with admin / §", "kumquat" + "!8"},
		{"key in prose", "my api key is §", hex(32)},
		{"Linux home", "see /home/§/notes.txt", "zuser" + "one"},
		{"macOS home", "(/Users/§/Library)", "zuser" + ".two"},
		{"Windows home", `C:\Users\§\src`, "Zuser " + "Three"},
		{"escaped Windows home", `"C:\\Users\\§"`, "zuser" + "four"},
		{"WSL home", "/mnt/c/Users/§/src", "zuser" + "five"},
		{"file URL", "file:///home/§/a.html", "zuser" + "six"},
		{"project folder name", ".claude/projects/-Users-§-shop/memory", "zuser" + "seven"},
		{"e-mail address", "ask §@example.com first", "zuser" + ".eight"},
	}
	for i, plant := range plants {
		plants[i].Text = strings.Replace(plant.Text, "§", plant.Private, 1)
	}
	return plants
}
