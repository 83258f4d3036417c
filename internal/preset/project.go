package preset

import (
	"bytes"
	"io/fs"
)

// A Project is how a folder's code is prepared and tested. Either may be empty.
type Project struct{ Setup, Check string }

// signs are the files by which a project is known, the most telling first.
var signs = []struct {
	file, holding string
	Project
}{
	{"go.mod", "", Project{Check: "go test ./..."}},
	{"Cargo.toml", "", Project{Check: "cargo test"}},
	{"pnpm-lock.yaml", "", Project{"pnpm install --frozen-lockfile", "pnpm test"}},
	{"yarn.lock", "", Project{"yarn install", "yarn test"}},
	{"package-lock.json", "", Project{"npm ci", "npm test"}},
	{"package.json", `"test"`, Project{"npm install --no-package-lock", "npm test"}},
	{"uv.lock", "pytest", Project{"uv sync", "uv run pytest"}},
	{"Makefile", "\ntest:", Project{Check: "make test"}},
	{"pyproject.toml", "pytest", Project{Check: "python3 -m pytest"}},
}

const maxSign = 64 << 20

// Recognise guesses at the project in a folder, and names the file that it went by.
func Recognise(folder fs.FS) (p Project, file string) {
	for _, sign := range signs {
		// A clone can make any of them a link to a device.
		if info, err := fs.Stat(folder, sign.file); err != nil || !info.Mode().IsRegular() || info.Size() > maxSign {
			continue
		}
		if content, err := fs.ReadFile(folder, sign.file); err == nil && bytes.Contains(append([]byte("\n"), content...), []byte(sign.holding)) {
			return sign.Project, sign.file
		}
	}
	return Project{}, ""
}
