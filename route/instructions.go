package route

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"harness/retro/host"
	"harness/route/markdown"
)

// sharedInstructions is the file that most agents load, and so the one that harness creates.
const sharedInstructions = "AGENTS.md"

// InstructionNames lists the files that some agent loads from a folder.
func InstructionNames() []string {
	return []string{sharedInstructions, "CLAUDE.md", "GEMINI.md", "AGENTS.override.md", ".claude/CLAUDE.md", ".github/copilot-instructions.md"}
}

// InstructionFiles lists what any agent loads at the top of the repository and on the way down to each of dirs.
func InstructionFiles(repo Repo, dirs ...string) []*Document {
	var docs []*Document
	for _, dir := range append([]string{"."}, dirs...) {
		for _, folder := range chainTo(dir) {
			for _, name := range InstructionNames() {
				docs = repo.appendDocuments(docs, path.Join(folder, name))
			}
		}
	}
	for _, agent := range repo.Hosts {
		docs = repo.appendDocuments(docs, ruleFiles(repo, agent)...)
	}
	for _, doc := range docs {
		docs = repo.appendDocuments(docs, generatorSources(repo, doc)...)
	}
	return WithImports(repo, docs...)
}

// InstructionDirs lists the folders that hold an instruction file. It reads the whole list of paths.
func InstructionDirs(repo Repo) []string {
	var dirs []string
	for _, name := range repo.Paths() {
		if slices.Contains(InstructionNames(), path.Base(name)) && !isForeign(name) {
			dirs = append(dirs, path.Dir(name))
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// isForeign reports whether a file is test data, a template or somebody else's, and so instructs nobody here.
func isForeign(name string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return strings.Contains(folder, "template") || strings.Contains(folder, "fixture") ||
			slices.Contains([]string{"testdata", "node_modules", "vendor", "third_party", "skills"}, folder)
	})
}

// Loaded lists the files that an agent loads by itself when it works in dir.
func Loaded(repo Repo, agent host.Profile, dir string) []*Document {
	var docs []*Document
	for _, folder := range chainTo(dir) {
		docs = repo.appendDocuments(docs, entryFiles(repo, agent, folder)...)
	}
	docs = repo.appendDocuments(docs, ruleFiles(repo, agent)...)
	if agent.Imports {
		return WithImports(repo, docs...)
	}
	return docs
}

// SharedChain lists the AGENTS.md files from the top of the repository down to dir, which Codex joins and cuts.
func SharedChain(repo Repo, dir string) []*Document {
	return Loaded(repo, host.Profile{Instructions: []string{"AGENTS.override.md"}, Fallback: sharedInstructions}, dir)
}

// entryFiles lists the files of one folder that an agent opens.
func entryFiles(repo Repo, agent host.Profile, dir string) []string {
	var names []string
	for _, name := range entryNames(repo, agent) {
		if name = path.Join(dir, name); repo.has(name) {
			names = append(names, name)
		}
	}
	if fallback := path.Join(dir, agent.Fallback); len(names) == 0 && agent.Fallback != "" && repo.has(fallback) && !fallbackIsOff(repo, agent) {
		return []string{fallback}
	}
	return names
}

// entryNames honours the setting by which a repository gives Gemini CLI other file names.
func entryNames(repo Repo, agent host.Profile) []string {
	var settings struct {
		Context struct {
			FileName any `json:"fileName"`
		} `json:"context"`
	}
	content, err := fs.ReadFile(repo.Tree, "."+agent.Name+"/settings.json")
	if err != nil || json.Unmarshal(content, &settings) != nil || settings.Context.FileName == nil {
		return agent.Instructions
	}
	values, isList := settings.Context.FileName.([]any)
	if !isList {
		values = []any{settings.Context.FileName}
	}
	var names []string
	for _, value := range values {
		if name, ok := value.(string); ok {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return agent.Instructions
	}
	return names
}

// fallbackIsOff reports whether a file at the top turns the agent's fallback off in every folder, as CLAUDE.md and
// the untracked CLAUDE.local.md do. An override file hides only its sibling.
func fallbackIsOff(repo Repo, agent host.Profile) bool {
	if local := agent.LocalInstructions; local != "" {
		if repo.Exists(local) {
			return true
		}
		if repo.Checkout != nil {
			if _, err := fs.Stat(repo.Checkout, local); err == nil {
				return true
			}
		}
	}
	return slices.ContainsFunc(agent.Instructions, func(name string) bool {
		return !strings.Contains(name, ".override.") && repo.has(name)
	})
}

func ruleFiles(repo Repo, agent host.Profile) []string {
	var names []string
	for _, dir := range agent.RuleDirs {
		names = append(names, markdownIn(repo, dir, 2)...)
	}
	return names
}

// WithImports adds the Markdown files that docs load through "@path", at any depth.
func WithImports(repo Repo, docs ...*Document) []*Document {
	for i := 0; i < len(docs); i++ {
		for _, imported := range docs[i].Imports() {
			docs = repo.appendDocuments(docs, imported.Text)
		}
	}
	return docs
}

// Imports lists the Markdown files of the repository that the document asks for with "@path".
func (d *Document) Imports() []markdown.Reference {
	var imports []markdown.Reference
	for _, passage := range d.Passages {
		if !strings.Contains(passage.Text, "@") {
			continue
		}
		for word := range strings.FieldsSeq(markdown.WithoutCode(passage.Text)) {
			name, ok := strings.CutPrefix(strings.Trim(strings.TrimRight(word, ".,;:)"), "*"), "@")
			if target := path.Join(path.Dir(d.Path), name); ok && IsMarkdown(name) && !strings.ContainsAny(name[:1], "/~") && fs.ValidPath(target) {
				imports = append(imports, markdown.Reference{Kind: markdown.Link, Text: target, Line: passage.First})
			}
		}
	}
	return imports
}

// generatorSources lists the files that a generated document says it is made from.
func generatorSources(repo Repo, doc *Document) []string {
	var sources []string
	for _, word := range strings.FieldsFunc(doc.GeneratedNotice(), func(r rune) bool { return strings.ContainsRune(" \t\r\n`'\"()[]<>,;*", r) }) {
		if name := path.Clean(strings.TrimRight(word, ".:")); IsMarkdown(name) && name != doc.Path && repo.Exists(name) {
			sources = append(sources, name)
		}
	}
	return sources
}

// chainTo lists the folders from the top of the repository down to dir.
func chainTo(dir string) []string {
	if dir = path.Clean(dir); dir == "." || !fs.ValidPath(dir) {
		return []string{"."}
	}
	return append(chainTo(path.Dir(dir)), dir)
}
