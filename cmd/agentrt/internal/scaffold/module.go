package scaffold

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"io/fs"
	"path"
	"strings"

	"github.com/agentrt/agentrt/internal/preset"
)

const sdkModule = "github.com/agentrt/agentrt"

// libraries holds the SDK and the modules that it imports, each in a folder PATH@VERSION.
// They are copies, because Go embeds only from a package's own folder down. A test
// compares them with their sources.
//
//go:embed libraries.zip
var libraries []byte

// A module is one that a plugin gets a copy of. Its go.mod replaces the module by that
// copy. A vendor folder would do too, until the author added a library: "go mod vendor"
// would then try to fetch the SDK.
type module struct {
	Path, Version string
	files         []preset.File
}

// Folder is where the copy goes.
func (m module) Folder() string { return "third_party/" + path.Base(m.Path) }

// Indirect reports whether a new plugin uses the module only through another.
func (m module) Indirect() bool { return m.Path != sdkModule && path.Base(m.Path) != "gjson" }

// thirdParty returns the SDK and its libraries.
func thirdParty() (modules []module, err error) {
	archive, err := zip.NewReader(bytes.NewReader(libraries), int64(len(libraries)))
	if err != nil {
		return nil, err
	}
	err = fs.WalkDir(archive, ".", func(folder string, _ fs.DirEntry, err error) error {
		name, version, isModule := strings.Cut(folder, "@")
		if err != nil || !isModule {
			return err
		}
		files, err := readTree(archive, folder)
		if err != nil {
			return err
		}
		modules = append(modules, module{Path: name, Version: version, files: files})
		return fs.SkipDir
	})
	return modules, err
}
