package route

// Cache keeps what was read of documents under its text, so that it serves every commit and every edited view. It is
// for one goroutine.
type Cache struct {
	documents map[documentKey]*Document
	// statements outlive a document, as an edit leaves nearly all of its passages as they were.
	statements map[passageKey][]Statement
}

type documentKey struct{ path, content string }

// passageKey is all that the meaning of a passage depends on.
type passageKey struct {
	text, lead, heading string
	isItem              bool
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{documents: map[documentKey]*Document{}, statements: map[passageKey][]Statement{}}
}

// Cached returns a view that has a cache.
func (r Repo) Cached() Repo {
	if r.Cache == nil {
		r.Cache = NewCache()
	}
	return r
}
