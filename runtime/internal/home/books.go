package home

import (
	"path/filepath"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

func (o Org) booksFile() string { return filepath.Join(o.dir, "books.json") }

// KeepBooks saves what must outlast the org's last run. It is for the holder of
// the store.
func (o Org) KeepBooks(books any) error { return atomicfile.WriteJSON(o.booksFile(), books) }

// ReadBooks leaves books as they are if none were kept.
func (o Org) ReadBooks(books any) error { return atomicfile.ReadJSON(o.booksFile(), books) }
