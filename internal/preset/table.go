package preset

import (
	"io/fs"

	"github.com/agentrt/agentrt/configs"
)

// Makers is a TOML table of which vendor makes which models.
func Makers() string { return table("makers.toml") }

// Monomind is a TOML table of what the runtimes, provider kinds and vendors in a
// monomind org file come to here. "agentrt import" goes by it.
func Monomind() string { return table("monomind.toml") }

func table(name string) string {
	text, err := fs.ReadFile(configs.Files(), name)
	if err != nil {
		panic(err) // it is embedded
	}
	return string(text)
}
