package route

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"harness/retro"
	"harness/route/markdown"
)

// Document is a Markdown file of the repository.
type Document struct {
	// Path is the real file, never a symlink.
	Path    string
	Content []byte
	*markdown.Doc

	cache      *Cache
	statements []Statement
}

// Document reads a Markdown file, and returns nil if there is none.
func (r Repo) Document(name string) *Document {
	target, ok := r.Resolve(r.spelled(name))
	if !ok {
		return nil
	}
	content, err := fs.ReadFile(r.Tree, target)
	if err != nil {
		return nil
	}
	cache, key := r.Cached().Cache, documentKey{target, string(content)}
	if cache.documents[key] == nil {
		// The content is never nil, which in an Edit means a new file.
		cache.documents[key] = &Document{Path: target, Content: []byte(key.content), Doc: markdown.Parse(content), cache: cache}
	}
	return cache.documents[key]
}

// spelled returns name in the letter case that the repository uses. On macOS and Windows an agent loads claude.md,
// and a second file named CLAUDE.md would break the checkout.
func (r Repo) spelled(name string) string {
	if r.Exists(name) {
		return name
	}
	entries, _ := fs.ReadDir(r.Tree, path.Dir(name)) // a missing folder has no such file either
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), path.Base(name)) {
			return path.Join(path.Dir(name), entry.Name())
		}
	}
	return name
}

// has is Exists for a file that an agent looks for by name.
func (r Repo) has(name string) bool { return r.Exists(r.spelled(name)) }

// appendDocuments adds the named files that exist and are not in docs yet.
func (r Repo) appendDocuments(docs []*Document, names ...string) []*Document {
	for _, name := range names {
		if doc := r.Document(name); doc != nil && !doc.in(docs) {
			docs = append(docs, doc)
		}
	}
	return docs
}

func (d *Document) in(docs []*Document) bool {
	return slices.ContainsFunc(docs, func(other *Document) bool { return other.Path == d.Path })
}

func (d *Document) mentions(name string) bool { return strings.Contains(string(d.Content), name) }

// IsText reports whether the file is UTF-8, which is all that agents read.
func (d *Document) IsText() bool { return retro.NonTextLine(d.Content) == 0 }

// editable says why harness must not write to the file, or returns nil.
func (d *Document) editable() error {
	switch line := retro.NonTextLine(d.Content); {
	case line > 0:
		return fmt.Errorf("line %d of %s is not UTF-8 text; save the file as UTF-8", line, d.Path)
	case d.Unread != nil:
		return fmt.Errorf("%s is not read, since %w", d.Path, d.Unread)
	case d.GeneratedNotice() != "":
		return fmt.Errorf("%s is generated, so an edit would be lost", d.Path)
	}
	return nil
}

// edited wraps the result of a splice.
func (d *Document) edited(after []byte, err error) (Edit, error) {
	// A splice fails in a file that was not read, and its error would hide that cause.
	if err := d.editable(); err != nil {
		return Edit{}, err
	}
	if err != nil {
		return Edit{}, fmt.Errorf("%s cannot be edited safely: %w", d.Path, err)
	}
	return Edit{Path: d.Path, Before: d.Content, After: after}, nil
}

// newDocument is the edit that creates a file, also where a dangling symlink points to it.
func newDocument(repo Repo, name, content string) (Edit, error) {
	target, ok := repo.Resolve(name)
	if !ok {
		return Edit{}, fmt.Errorf("%s is a symlink that leads to no file of the repository", name)
	}
	if repo.Exists(target) {
		return Edit{}, fmt.Errorf("%s exists already", name)
	}
	if isIgnored(repo, target) {
		return Edit{}, fmt.Errorf("the repository's .gitignore keeps %s out on purpose", name)
	}
	return Edit{Path: target, After: []byte(content)}, nil
}

// markdownIn lists the Markdown files in dir and in the folders up to depth levels below it.
func markdownIn(repo Repo, dir string, depth int) []string {
	var names []string
	entries, _ := fs.ReadDir(repo.Tree, dir) // most of the folders asked for do not exist
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if IsMarkdown(name) {
			names = append(names, name)
		} else if depth > 0 && !entry.Type().IsRegular() {
			names = append(names, markdownIn(repo, name, depth-1)...)
		}
	}
	return names
}

// IsMarkdown goes by the file's extension.
func IsMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".mdc", ".markdown"}, strings.ToLower(path.Ext(name)))
}

// HomeOf says which prose target a file belongs to, or "". Dir is the lesson's subtree.
func HomeOf(repo Repo, name, dir string) retro.Target {
	switch {
	case (&Document{Path: name}).in(InstructionFiles(repo, dir, path.Dir(name))):
		return retro.Agents
	case IsSkill(name) || slices.Contains(SkillPaths(repo), name):
		return retro.Skill
	case IsMarkdown(name):
		return retro.Docs
	}
	return ""
}
