package hostabi

import "slices"

// A Manifest describes a module. All that the host knows of a provider comes
// from here.
type Manifest struct {
	Runners []Runner `json:"runners"`
}

// A Runner describes one adapter.
type Runner struct {
	// Name is what an org file gives as its runner.
	Name string `json:"name"`
	// Title names the provider for people.
	Title string     `json:"title"`
	Kind  RunnerKind `json:"kind"`

	Features []Feature `json:"features,omitempty"`
	// Guards are the kinds of operation for which a CLI runner asks permission.
	// The host reports a policy that restricts any other kind.
	Guards []OperationKind `json:"guards,omitempty"`
	// Unasked says what the CLI runs without asking in spite of Guards.
	Unasked string `json:"unasked,omitempty"`
	// Obeys lists the files from which the CLI takes programs to run, approvals or
	// servers, whatever the runner tells it. They are patterns of [path.Match], looked
	// for in the workspace and the folders above it within its repository. The host
	// starts no process while there is one, unless the operator trusts the workspace.
	Obeys []string `json:"obeys,omitempty"`

	// Settings are the provider keys that the runner honours, and Requires those
	// of them that it cannot do without. The host refuses the others.
	Settings []Setting `json:"settings,omitempty"`
	Requires []Setting `json:"requires,omitempty"`
	// Needs lists, for a setting that cannot work alone, the settings of which at
	// least one must be there with it.
	Needs map[Setting][]Setting `json:"needs,omitempty"`
	// Options are the runner's own settings.
	Options []Option `json:"options,omitempty"`

	// BaseURL is the endpoint when the org file names none.
	BaseURL string `json:"base_url,omitempty"`
	Key     *Key   `json:"key,omitempty"`
	Login   *Login `json:"login,omitempty"`
	// ContextSources are asked for an API runner whose provider has a base URL of its
	// own and no context_window. The first that tells a size counts.
	ContextSources []ContextSource `json:"context_sources,omitempty"`

	// Wires are the formats that a CLI speaks to its base URL. With them the host
	// can stand between the two: the runner then gets the gateway's address as its
	// base URL, and a token for the session as its key.
	Wires []Wire `json:"wires,omitempty"`
	// GatewayURL is where the gateway sends calls when the org file gives a key
	// and no base URL. It is empty if having a base URL would change which service
	// or format the CLI uses.
	GatewayURL string `json:"gateway_url,omitempty"`

	Grants Grants `json:"grants"`
}

// Has reports whether the runner declares a feature.
func (r Runner) Has(f Feature) bool { return slices.Contains(r.Features, f) }

// RunnerKind says who holds a runner's conversation and tools.
type RunnerKind string

// The kinds of runner.
const (
	// KindAPI calls a model endpoint. The host stores its conversation and gives
	// it the workspace tools.
	KindAPI RunnerKind = "api"
	// KindCLI drives a program that has its own conversation and tools.
	KindCLI RunnerKind = "cli"
)

// A Feature is something that not every runner can do.
type Feature string

// The features. The host ignores one that it does not know.
const (
	// FeatureTools: the agent can call the host's tools. Without it the agent
	// gets one message or task a turn, and [TurnEnded] carries its answer.
	FeatureTools Feature = "tools"
	// FeatureSteer: it takes [Steer]. Without it urgent mail waits for the
	// turn's end.
	FeatureSteer Feature = "steer"
	// FeatureInterrupt: a turn can be ended without losing the session.
	FeatureInterrupt Feature = "interrupt"
	// FeatureResume: a new session continues the conversation. Without it the
	// host briefs each new session afresh.
	FeatureResume Feature = "resume"
	// FeatureMove: its CLI also resumes a conversation in another workspace folder, and
	// then works there. Without it a follow-up in a new folder begins from a briefing.
	FeatureMove Feature = "move"
	// FeatureUsage: it reports the provider's own token counts, in full.
	FeatureUsage Feature = "usage"
	// FeatureCost: it knows what its default model costs.
	FeatureCost Feature = "cost"
	// FeatureQuota: it tells [FailQuota] and [FailRateLimit] from other failures. Without
	// it the host refuses a fallback for its provider, to which no role would ever move.
	FeatureQuota Feature = "quota"
	// FeatureWeb: its CLI has a tool that fetches a page, and asks with an [OpURL] first.
	FeatureWeb Feature = "web"
)

// A Setting is a key of a provider in an org file.
type Setting string

// The settings that a runner may honour.
const (
	SettingModel         Setting = "model"
	SettingEffort        Setting = "effort"
	SettingBaseURL       Setting = "base_url"
	SettingAPIKeyEnv     Setting = "api_key_env"
	SettingCommand       Setting = "command"
	SettingMaxOutput     Setting = "max_output"
	SettingContextWindow Setting = "context_window"
)

// An Option is a key of a provider's options table.
type Option struct {
	Name string     `json:"name"`
	Type OptionType `json:"type"`
	// Values lists all that a string may be. Empty allows any.
	Values []string `json:"values,omitempty"`
	Help   string   `json:"help"`
}

// OptionType is the type of an [Option]'s value.
type OptionType string

// The types of option.
const (
	OptionString  OptionType = "string"
	OptionBool    OptionType = "bool"
	OptionNumber  OptionType = "number"
	OptionStrings OptionType = "strings"
)

// Key asks for [SecretAPIKey], and says where the host may put it.
type Key struct {
	// Env is the variable in which users keep the vendor's key. The host reads it
	// unasked only for a runner that has no [Login] and calls its own BaseURL, so
	// a stray key neither bills a subscriber nor reaches another server.
	Env string `json:"env,omitempty"`
	// Header gets Prefix and then the key, in a [Request].
	Header string `json:"header,omitempty"`
	Prefix string `json:"prefix,omitempty"`
	// Variables are those of a process that may get the key, in a [Spawn].
	Variables []string `json:"variables,omitempty"`
}

// Login says that a CLI can work without a key, on its own stored sign-in, and
// how to tell without spending that there is one. Any one sign is enough.
type Login struct {
	// Args make the program exit with 0 only when it is signed in.
	Args []string `json:"args,omitempty"`
	// Files hold something only when it is signed in: an empty file, an empty
	// folder and "{}" do not count. They are relative to the home folder.
	Files []string `json:"files,omitempty"`
	// Reads and Writes are added to those of [Grants] while it uses that sign-in, so
	// that an agent on a key cannot reach it.
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`
	// Obeys is added to [Runner.Obeys] likewise.
	Obeys []string `json:"obeys,omitempty"`
	// Fix is the command that signs in.
	Fix string `json:"fix"`
}

// Grants are all that a runner may make the host do, apart from calling its
// provider's endpoint if it is an API runner.
type Grants struct {
	// Programs may be spawned with any arguments, which is as strong as a shell.
	// A provider's command setting replaces the first.
	Programs []Program `json:"programs,omitempty"`
	// Env lists the variables that a [Spawn] may set, and Inherit those that its
	// processes get from the user's environment, beyond the host's allowlist.
	Env     []string `json:"env,omitempty"`
	Inherit []string `json:"inherit,omitempty"`
	// Reads and Writes are the paths that its processes need in the OS sandbox, beyond
	// their programs, the workspace and the private folder. They are expanded as by a
	// shell, from the user's variables: "${TOOL_HOME:-$HOME/.tool}/". The XDG folders
	// have their defaults, and $CACHES is the system's own folder for caches. A written
	// path that ends in a slash is made if it is missing. None may hold the home folder.
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`
	// Origins may be sent a [Request], such as "https://example.com".
	Origins []string `json:"origins,omitempty"`
	// Files allows [WriteFile].
	Files bool `json:"files,omitempty"`
	// MCP has the host serve its tools to the runner's processes.
	MCP bool `json:"mcp,omitempty"`
}

// A Program is an executable that a runner drives.
type Program struct {
	// Name is looked up on PATH. It is empty where only the user's command
	// setting can name the program.
	Name string `json:"name,omitempty"`
	// Install is the command that installs it.
	Install string `json:"install,omitempty"`
	// VersionArgs make it print its version.
	VersionArgs []string `json:"version_args,omitempty"`
	// Tested is the version that the runner was run against, if it ever was.
	Tested string `json:"tested,omitempty"`
}
