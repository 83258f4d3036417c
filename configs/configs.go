// Package configs holds the demo, the templates of "agentrt init" and the tables of
// vendors' names. It is a package because Go embeds only from a package's own folder down.
package configs

import (
	"embed"
	"io/fs"
)

//go:embed demo orgs *.toml
var files embed.FS

// Files returns them all. The folder "demo" is an org that runs on a scripted model, from
// its "org.toml". The names and forms of the other files may change in any release.
func Files() fs.FS { return files }
