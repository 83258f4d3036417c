package main

import (
	"cmp"
	"fmt"
	goruntime "runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/runtime"
)

// release is set by "make dist".
var release string

type version struct {
	Release     string `json:"release"`
	ABI         string `json:"abi"`
	StoreFormat int    `json:"store_format"`
	Go          string `json:"go"`
	Platform    string `json:"platform"`
}

func versionCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Show the release, the plugin ABI and the store format",
		Args:  takes(),
		RunE: func(*cobra.Command, []string) error {
			v := thisVersion()
			if asJSON {
				return printJSON(v)
			}
			return printText(fmt.Sprintf("agentrt %s\nplugin ABI %s, store format %d, %s %s\n", v.Release, v.ABI, v.StoreFormat, v.Go, v.Platform))
		},
	}
	unreadFileFlag(cmd)
	jsonFlag(cmd, &asJSON, "the versions as JSON")
	return cmd
}

func thisVersion() version {
	v := version{
		Release: "(devel)", ABI: strings.TrimPrefix(hostabi.ExportVersion, "agentrt_abi_"), StoreFormat: runtime.StoreFormat(),
		Go: goruntime.Version(), Platform: goruntime.GOOS + "/" + goruntime.GOARCH,
	}
	// Go stamps the module's version: its tag, or else its commit.
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		v.Release = build.Main.Version
	}
	v.Release = cmp.Or(release, v.Release)
	return v
}
