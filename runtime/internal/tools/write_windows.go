package tools

import (
	"errors"
	"io/fs"
	"os"
)

// replaceable is false on Windows, where a rename would lose the file's access
// list, and fails while another program has the file open.
func replaceable(fs.FileInfo) bool { return false }

func keepOwner(*os.File, fs.FileInfo) error { return errors.ErrUnsupported }
