//go:build unix

package tools

import (
	"io/fs"
	"os"
	"syscall"
)

// replaceable is false for a file with hard links, which a rename would part from it.
func replaceable(info fs.FileInfo) bool {
	return info.Sys().(*syscall.Stat_t).Nlink == 1
}

func keepOwner(f *os.File, old fs.FileInfo) error {
	stat := old.Sys().(*syscall.Stat_t)
	return f.Chown(int(stat.Uid), int(stat.Gid))
}
