package builtin_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock     = regexp.MustCompile("(?ms)^[ \t]*```.*?^[ \t]*```")
	link          = regexp.MustCompile(`\]\(([^):]+)\)`) // one with a colon leaves the repository
	heading       = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	tree := os.DirFS(root)
	for _, pattern := range []string{"*.md", "docs/*.md", "plugins/*/*.md"} {
		pages, _ := fs.Glob(tree, pattern) // the pattern is valid
		if len(pages) == 0 {
			t.Errorf("no page matches %s", pattern)
		}
		for _, page := range pages {
			for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
				name, anchor, _ := strings.Cut(match[1], "#")
				target := page
				if name != "" {
					target = path.Join(path.Dir(page), name)
				}
				if _, err := fs.Stat(tree, target); err != nil {
					t.Errorf("%s links to %s: %v", page, match[1], err)
				} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
					t.Errorf("%s links to %s, but no heading there has that anchor", page, match[1])
				}
			}
		}
	}
}

func TestTheReadmeLeadsToEveryPage(t *testing.T) {
	readme := prose(t, "README.md")
	pages, _ := fs.Glob(os.DirFS(root), "docs/*.md") // the pattern is valid
	for _, page := range pages {
		if !strings.Contains(readme, "]("+page+")") {
			t.Errorf("it has no link to %s", page)
		}
	}
}

func prose(t *testing.T, page string) string {
	return codeBlock.ReplaceAllString(read(t, path.Join(root, page)), "")
}

// anchors returns those that GitHub gives to a page's headings.
func anchors(t *testing.T, page string) []string {
	var all []string
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		all = append(all, strings.ReplaceAll(notInAnAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return all
}
