package redact

import (
	"path"
	"regexp"
	"strings"
)

// personalPatterns find what names a person. home is the user's own home folder, which may lie anywhere.
func personalPatterns(home string) []pattern {
	// A home path starts a word, so that src/home/page and example.com/home/page stay.
	const start = `(?:^|[^\w.~/\\)\]}-]|file://|\\[nt]|\s-[A-Za-z])`
	const name = `[\pL\pN_](?:[\pL\pN_.@-]*[\pL\pN_])?`
	isPerson := func(groups []string) bool {
		return !isOneOf(path.Base(groups[0]), "shared runner node linuxbrew vscode app")
	}
	patterns := []pattern{
		newPattern(kindHome, "/home/ /users/", start+`((?:/mnt/[a-z]|/[a-z]|/var|/usr|/export|/System/Volumes/Data)?/(?:home|Users)/`+name+`)`, isPerson),
		newPattern(kindHome, "users", `(?i)\b([a-z](?::|%3A)[\\/]+Users[\\/]+`+name+`(?: `+name+`){1,2})[\\/]`, nil),
		newPattern(kindHome, "users", `(?i)\b([a-z](?::|%3A)[\\/]+Users[\\/]+`+name+`)`, nil),
		newPattern(kindHome, `\\wsl`, `(\\\\wsl[$.\w]*\\+[\w.-]+\\+home\\+`+name+`)`, nil),
		// Agents name their folders after the working directory, with dashes for slashes.
		newPattern(kindHome, "-home- -users-", `[/\\]((?:[A-Z]-)?-(?:home|Users)-\w+)`, nil),
		newPattern(kindEmail, "@", `([\w.%+-]+@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})\b`, isAddress),
	}
	if strings.Count(home, "/") >= 2 && !strings.HasPrefix(home, "/home/") && !strings.HasPrefix(home, "/Users/") {
		patterns = append(patterns, newPattern(kindHome, strings.ToLower(home), start+`(`+regexp.QuoteMeta(home)+`)\b`, nil))
	}
	return patterns
}

// isAddress turns away git remotes, role addresses and file names such as logo@2x.png.
func isAddress(groups []string) bool {
	user, domain, _ := strings.Cut(groups[0], "@")
	return !isOneOf(user, "git noreply no-reply") &&
		!isOneOf(path.Ext(domain), ".png .jpg .jpeg .svg .webp .gif .md .js .ts .tsx .json .yaml .yml .patch .service")
}
