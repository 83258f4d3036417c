package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// localLink matches a Markdown link to another file.
var localLink = regexp.MustCompile(`\[([^\[\]]+)\]\(([^():#]+)(#[^()]*)?\)`)

// writeDocs copies the README and the manual. A package has no source to link to, so such a
// link becomes the name of its file.
func writeDocs(dir string) error {
	copyFile := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if path.Ext(name) == ".md" {
			content = []byte(unlinkSource(name, string(content)))
		}
		return write(filepath.Join(dir, name), content)
	}
	for _, root := range []string{"README.md", "docs"} {
		if err := fs.WalkDir(os.DirFS("."), root, copyFile); err != nil {
			return err
		}
	}
	return nil
}

func unlinkSource(page, text string) string {
	return localLink.ReplaceAllStringFunc(text, func(link string) string {
		parts := localLink.FindStringSubmatch(link)
		label, target := parts[1], path.Join(path.Dir(page), parts[2])
		switch {
		case target == "README.md" || strings.HasPrefix(target, "docs/"):
			return link
		case strings.Trim(label, "`") == target:
			return label
		}
		return fmt.Sprintf("%s (`%s` in the source)", label, target)
	})
}
