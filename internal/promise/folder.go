package promise

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
)

// Pack records a folder's files under a name. See [Release.Record].
func (r Release) Pack(name, dir string) error {
	return r.Record(name, func() ([]byte, error) {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		err := errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close())
		return packed.Bytes(), err
	})
}

// Unpack is the inverse of [Release.Pack].
func (r Release) Unpack(name, dir string) error {
	archive, err := zip.OpenReader(r.Path(name))
	if err != nil {
		return err
	}
	defer archive.Close()
	return os.CopyFS(dir, archive)
}
