// Package atomicfile replaces a file so that a reader, and the disk after a kill or a power
// cut, has all of the old one or all of the new.
package atomicfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces a link, and does not follow it. The mode is not narrowed by the umask.
// A kill may leave a file beside it, with a name that begins with a dot and ends in digits.
func Write(name string, content []byte, mode fs.FileMode) error {
	dir := filepath.Dir(name)
	temp, err := os.CreateTemp(dir, "."+filepath.Base(name)+"-")
	if err != nil {
		return err
	}
	_, err = temp.Write(content)
	_ = temp.Chmod(mode) // some file systems have no modes
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync() // not every system can
		return folder.Close()
	}
	return nil
}

// WriteJSON keeps the file to its owner, and so too any folder that it has to make.
func WriteJSON(name string, v any) error {
	text, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return Write(name, append(text, '\n'), 0o600)
}

// ReadJSON leaves v as it is if there is no file.
func ReadJSON(name string, v any) error {
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, v); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
