package main

import (
	"io/fs"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
)

// weigh VARIABLE DIR sets a variable to the bytes in a folder's files.
func cmdWeigh(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strconv.FormatInt(weight(ts, args[1]), 10))
}

// lighter DIR BYTES checks that a folder has less than half of that many bytes.
func cmdLighter(ts *testscript.TestScript, _ bool, args []string) {
	before, err := strconv.ParseInt(args[1], 10, 64)
	ts.Check(err)
	if now := weight(ts, args[0]); now >= before/2 {
		ts.Fatalf("%s has %d bytes, and had %d", args[0], now, before)
	}
}

func weight(ts *testscript.TestScript, dir string) (bytes int64) {
	ts.Check(filepath.WalkDir(ts.MkAbs(dir), func(_ string, entry fs.DirEntry, err error) error {
		// Badger keeps its DISCARD file at 1 MiB, whatever the store holds.
		if err != nil || entry.IsDir() || entry.Name() == "DISCARD" {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			bytes += info.Size()
		}
		return err
	}))
	return bytes
}
