package redact

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// credentialPatterns find the secrets that the scanner misses, most of them by the words around them.
func credentialPatterns() []pattern {
	const (
		quoted = `"[^"\n]+"|'[^'\n]+'|` + "`[^`\n]+`"
		// A bare value ends before the punctuation that closes a sentence, a quotation or an HTML element.
		value      = `(` + quoted + `|(?:[^\s"'<\x60，。”]|<[^\s"'/])*[^\s"'<\x60，。”.,;:)\\])`
		passwords  = `password|passwd|passphrase|passcode|passwort|contraseña|senha|mot de passe|пароль|密码|密碼|パスワード`
		passHints  = "pass pwd pw contraseña senha пароль 密码 密碼 パスワード"
		tokens     = `secret|token|key|credentials?|creds|auth|signature|sig|salt|密钥|令牌`
		tokenHints = "secret token key cred auth sig salt 密钥 令牌"
		vendorKey  = `(?:sk-(?:ant|proj)-|sk_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza)[\w-]{12,}|sk-[A-Za-z0-9]{20,}|A[KS]IA[A-Z0-9]{16}\b`
		assigns    = `(\\?["']?\s*(?:=>|:=|[=:：])\s*\\?)`
	)
	literal := func(groups []string) bool { return !isPlaceholder(groups[len(groups)-1]) }
	return []pattern{
		newPattern("url-password", "://", `://[^\s/:@]*:([^\s/]+)@[\w\[]`, literal),
		newPattern("url-token", "://", `://([\w-]{20,})@`, nil),
		// The scanner passes over a vendor's key that is cut short, of a newer length or not random enough.
		newPattern(kindRandom, "sk- sk_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox akia asia aiza", `\b(`+vendorKey+`)`, nil),
		newPattern("authorization", "bearer basic authorization", `(?i)\b(?:bearer|basic|authorization["']?:\s*["']?(?:[a-z]+ )?)\s*([\w.~+/=-]{7,}[\w=])`, isKey),
		newPattern("cookie", "cookie", `(?i)\bcookie["']?:\s*["']?([\w.-]+=[^"'\r\n]{8,})`, nil),
		newPattern("password", "curl", `\bcurl\b.*\s(?:-u|--user)[ =]?["']?[^\s:]*:([^\s"']+)`, literal),
		newPattern("password", "mysql mariadb", `\b(?:mysql|mariadb)\w*\b.*?\s-p`+value, literal),
		newPattern("password", "sshpass login redis-cli mongo", `\b(?:sshpass|(?:docker|podman|az) login|redis-cli.*? -a|mongo(?:sh)?\b)(?:.*? -p)? `+value, isUnwordly),
		newPattern("password", "identified", `(?i)\bidentified by `+value, isUnwordly),
		newPattern("password", "<password>", `(?i)<password>([^<]+)<`, literal),
		newPattern("password", passHints, `(?i)((?:`+passwords+`|(?:\b|_)(?:pass|pwd|pw))\d?)`+assigns+value, isAssignedPassword),
		newPattern("password", passHints, `(?i)(?:`+passwords+`|\b(?:pwd|pw)\b)(?:\s+(?:for|of|on|to)(?:\s+\S+){1,4}?)?`+
			`\s*(?:\s(?:is|was|to|ist|es|est|é)(?: now)?:?\s|[是为為は])\s*`+value, isSpokenPassword),
		newPattern("password", passHints, `(?i)(?:`+passwords+`|\b(?:pwd|pw))\s+`+value, isUnwordly),
		newPattern("password", "login creds credentials", `(?i)\b(?:login|creds|credentials)(?: is| are| with|:)+\s+[\w.@-]+ ?[:/] ?`+value, isUnwordly),
		newPattern("secret-value", tokenHints, `(?i)([\w.-]*(?:`+tokens+`)(?:_base|_id)?)`+assigns+value, isAssignedKey),
		newPattern("secret-value", tokenHints, `(?i)(?:secret|token|[ _-]key|apikey|密钥|令牌)(?:(?: for(?: \S+){1,3}?)? is:? | |\s*[是为])\s*`+value, isSpokenKey),
	}
}

var privateKey = sync.OnceValue(func() *regexp.Regexp {
	// A key that was cut short has no closing line.
	return regexp.MustCompile(`-----BEGIN[A-Z0-9 ]* PRIVATE KEY(?: BLOCK)?-----(?:(?s:.*?)-----END[A-Z0-9 ]*-----|(?:(?:\s|\\n)*[\w+/=]{16,})+)`)
})

func privateKeys(text string) []Finding {
	if !strings.Contains(text, "PRIVATE KEY") {
		return nil
	}
	var findings []Finding
	for _, at := range privateKey().FindAllStringIndex(text, -1) {
		findings = append(findings, Finding{at[0], at[1], 1 + strings.Count(text[:at[0]], "\n"), "private-key"})
	}
	return findings
}

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\$[A-Za-z_{(][\w{}():. -]*$|\$\{|[<{\[(=>]|%\w+%$|[*x.…]+$|[~.]*/[\w./-]+$|https?://|[A-Z]+(?:_[A-Z0-9]+)+$|` +
		`[A-Za-z_][\w.]*[(\[<]|[A-Za-z_]+(?:\??\.[A-Za-z_]+)+!?$|(?i:your|.*\.\.\.$|(?:true|false|null|nil|none|undefined|str|string|password|secret|token)$))`)
})

// isPlaceholder reports whether a value only stands for a secret: a variable, a call, a path or a mask.
func isPlaceholder(value string) bool { return placeholder().MatchString(unquote(value)) }

func unquote(value string) string { return strings.Trim(value, "\"'`\\") }

// isUnwordly reports whether the last group could not be a word of the sentence.
func isUnwordly(groups []string) bool {
	value := unquote(groups[len(groups)-1])
	ascii := !strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII })
	return len(value) >= 5 && ascii && !isPlaceholder(value) && (hasDigit(value) || strings.ContainsAny(strings.TrimRight(value, "!?"), "!@#$%^&*+"))
}

func isAssignedPassword(groups []string) bool {
	name, operator, value := groups[0], groups[1], groups[2]
	if isPlaceholder(value) || len(unquote(value)) < 3 {
		return false
	}
	// Test runners print "PASS: TestName".
	if strings.EqualFold(name, "pass") && operator != "=" {
		return name != "PASS" && isUnwordly(groups)
	}
	return operator == "=" || value != unquote(value) || isSpokenPassword(groups)
}

// isSpokenPassword tells "the password is swordfish" from "the password is wrong".
func isSpokenPassword(groups []string) bool {
	value := strings.TrimRight(unquote(groups[len(groups)-1]), "!?")
	if isUnwordly(groups) {
		return true
	}
	for ending := range strings.FieldsSeq("ed ing ly ble ive al ion ent ory") {
		if strings.HasSuffix(value, ending) {
			return false
		}
	}
	return len(value) >= 6 && value[0] <= unicode.MaxASCII && !isPlaceholder(value) &&
		!isOneOf(value, "always incorrect invalid correct hidden unknown written longer shorter stronger secure insecure unique "+
			"plaintext already either something anything whatever inside within please should cannot bcrypt unless access "+
			"connect unlock decrypt encrypt authenticate verify anyone default random")
}

// isKey reports whether the last group is long and mixed enough to be a key.
func isKey(groups []string) bool {
	value := unquote(groups[len(groups)-1])
	mixed := hasDigit(value) && strings.ContainsFunc(value, unicode.IsLetter) || strings.HasSuffix(value, "=") ||
		len(value) >= 20 && !strings.ContainsAny(value, "/_-.") && looksRandom(value+"0")
	return len(value) >= 8 && mixed && !strings.Contains(value, " ") && !isPlaceholder(value)
}

func isSpokenKey(groups []string) bool {
	return len(unquote(groups[0])) >= 12 && isKey(groups) && isUnwordly(groups)
}

func isAssignedKey(groups []string) bool {
	name, operator, value := groups[0], groups[1], unquote(groups[2])
	for word := range strings.FieldsSeq("secret token api access private auth sign encrypt master license cred") {
		if strings.Contains(strings.ToLower(name), word) {
			// In an environment file, even a plain word is the secret itself.
			environment := operator == "=" && name == strings.ToUpper(name)
			return isKey(groups) || environment && len(value) >= 6 && !isPlaceholder(value)
		}
	}
	// Most things called a key are not secret.
	return len(value) >= 16 && isKey(groups) && strings.Count(value, "-")+strings.Count(value, "_")+strings.Count(value, ".") < 2 ||
		len(value) >= 32 && isKey(groups)
}
