package home

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func (o Org) booksFile() string { return filepath.Join(o.dir, "books.json") }

// KeepBooks saves what must outlast the org's last run. It is for the holder of
// the store.
func (o Org) KeepBooks(books any) error { return replace(o.booksFile(), books) }

// ReadBooks leaves books as they are if none were kept.
func (o Org) ReadBooks(books any) error {
	data, err := os.ReadFile(o.booksFile())
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = json.Unmarshal(data, books)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", o.booksFile(), err)
	}
	return nil
}

// replace writes v as JSON, so that a reader finds the old file or the new one.
func replace(file string, v any) error {
	temp, err := os.OpenFile(file+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(temp).Encode(v), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), file)
}
