package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// lockFiles say which packages a project needs. Manifests are among them, because an
// agent without a shell can change only those.
var lockFiles = strings.Fields(`
	package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml bun.lockb deno.json
	go.mod go.sum go.work Cargo.toml pyproject.toml requirements*.txt constraints*.txt Pipfile setup.py setup.cfg
	environment.yml conda-lock.yml Gemfile composer.json mix.exs pubspec.yaml Podfile Package.resolved
	pom.xml build.gradle build.gradle.kts packages.lock.json .terraform.lock.hcl .gitmodules *.lock *.lockfile
`)

// packageFolders are where installers put what they fetch or build.
var packageFolders = strings.Fields(`
	node_modules .pnpm-store bower_components vendor .venv venv .tox __pycache__ target deps _build Pods .gradle .terraform
`)

func isLockFile(file string) bool {
	name := path.Base(file)
	return slices.ContainsFunc(lockFiles, func(pattern string) bool {
		ok, _ := path.Match(pattern, name)
		return ok
	})
}

// findLockFiles is for a folder that may not be a repository.
func findLockFiles(folder *os.Root) (files []string) {
	// What cannot be read says nothing of packages.
	_ = fs.WalkDir(folder.FS(), ".", func(file string, entry fs.DirEntry, _ error) error {
		switch {
		case file == ".":
		case entry.IsDir() && (entry.Name()[0] == '.' || slices.Contains(packageFolders, entry.Name())):
			return fs.SkipDir
		case isLockFile(file):
			files = append(files, file)
		}
		return nil
	})
	return files
}

// digest changes with the content of any of the files, and with any of the words.
func digest(folder *os.Root, files []string, words ...string) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", words)
	for _, file := range files {
		if f, err := openPlain(folder, file); err == nil {
			n, _ := io.Copy(sum, f) // a part differs from the whole, too
			fmt.Fprintf(sum, "%q%d", file, n)
			f.Close()
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
