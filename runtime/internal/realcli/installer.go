package realcli

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// installer returns the command that puts p under its prefix.
func (p program) installer(ctx context.Context, cache string) *exec.Cmd {
	if p.from == condaForge {
		cmd := exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--always-copy",
			"--prefix", p.prefix(cache), "--override-channels", "--channel", "conda-forge", p.pkg+"="+p.version)
		cmd.Env = slices.Concat(userFile("CONDARC", ".condarc"), userFile("MAMBARC", ".mambarc"), networkSettings())
		cmd.Env = append(cmd.Env, "PATH="+pathOf(systemPath...))
		return cmd
	}
	bin := filepath.Join(node.prefix(cache), "bin")
	cmd := exec.CommandContext(ctx, filepath.Join(bin, "npm"), "install", "--global", "--no-audit", "--no-fund",
		"--prefix", p.prefix(cache), p.pkg+"@"+p.version)
	cmd.Env = slices.Concat(userFile("npm_config_userconfig", ".npmrc"), globalNpmrc(ctx), networkSettings())
	cmd.Env = append(cmd.Env, "npm_config_nodedir="+node.prefix(cache), "PATH="+pathOf(bin, pathOf(systemPath...)))
	return cmd
}

// networkSettings returns the variables by which a package manager finds and
// trusts its registry. Install scripts get to see no others.
func networkSettings() []string {
	wanted := []string{
		"npm_config_", "conda_channel_alias=", "conda_ssl_", "condarc=", "mambarc=", "mamba_ssl_",
		"http_proxy=", "https_proxy=", "no_proxy=",
		"ssl_cert_", "node_extra_ca_certs=", "curl_ca_bundle=", "requests_ca_bundle=",
	}
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return !slices.ContainsFunc(wanted, func(prefix string) bool {
			return strings.HasPrefix(strings.ToLower(variable), prefix)
		})
	})
}

// userFile points a variable at a settings file in the user's home, if there
// is one, because the scratch home would hide it.
func userFile(variable, name string) []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	file := filepath.Join(home, name)
	if _, err := os.Stat(file); err != nil {
		return nil
	}
	return []string{variable + "=" + file}
}

// globalNpmrc points the pinned npm at the settings of the machine's own, if
// it has one.
func globalNpmrc(ctx context.Context) []string {
	out, err := exec.CommandContext(ctx, "npm", "config", "get", "globalconfig").Output()
	if err != nil {
		return nil
	}
	return []string{"npm_config_globalconfig=" + strings.TrimSpace(string(out))}
}
