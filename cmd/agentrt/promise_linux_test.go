package main

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/csv"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentrt/agentrt/internal/promise"
)

// site is where a release's scripts run. Stored state has absolute paths in it, so to be opened
// as it was written it has to be put back in the same place.
const site = "/tmp/agentrt-promise"

// TestPromisedScripts runs each release's scripts, in the order of their names.
func TestPromisedScripts(t *testing.T) {
	// The folder above is locked, since another user's lock file might not be open to this one.
	lock := flock.New(filepath.Dir(site), flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	common := scriptParams(t)
	for _, release := range promise.Releases(t) {
		scripts, err := filepath.Glob(release.Path("*.txtar"))
		if err != nil || len(scripts) == 0 {
			t.Fatalf("%s has no scripts: %v", release.Name(), err)
		}
		for _, script := range scripts {
			t.Run(release.Name(), func(t *testing.T) { testscript.Run(t, atSite(common, release, script)) })
		}
	}
}

func atSite(params testscript.Params, release promise.Release, script string) testscript.Params {
	params.Files = []string{script}
	maps.Copy(params.Cmds, map[string]scriptCommand{"poll": cmdPoll, "get": cmdGet, "series": cmdSeries, "table": cmdTable, "certify": cmdCertify})
	var posts transcript
	hook := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := os.Stat(site + "/hook-is-up"); err != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else if body, err := io.ReadAll(r.Body); err == nil {
			fmt.Fprintf(&posts, "%s\n", body)
		}
	}))
	// posted REGEXP waits for such a post to $HOOK_URL, and makes it stdout. None is taken until
	// there is a file hook-is-up.
	params.Cmds["posted"] = func(ts *testscript.TestScript, _ bool, args []string) {
		line := regexp.MustCompile(".*" + args[0] + ".*")
		until(ts, args[0], func() (string, bool) { return posts.String(), line.MatchString(posts.String()) })
		fmt.Fprint(ts.Stdout(), line.FindString(posts.String()))
	}
	// pack ZIP DIR keeps a folder as a fixture, when the release is recorded.
	params.Cmds["pack"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(release.Pack(args[0], ts.MkAbs(args[1])))
	}
	params.Cmds["unpack"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(release.Unpack(args[0], ts.MkAbs(args[1])))
	}
	// answers NAME [FIELD...] holds stdout to what the release printed, but for the values of some fields.
	params.Cmds["answers"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(release.Answers(args[0], []byte(ts.ReadFile("stdout")), args[1:]...))
	}
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		if err := os.RemoveAll(site); err != nil {
			return fmt.Errorf("%w\n  a test that was killed has left %s: have its owner remove it", err, site)
		}
		if err := cmp.Or(os.Mkdir(site, 0o700), os.CopyFS(site, os.DirFS(env.WorkDir)), setup(env)); err != nil {
			return err
		}
		env.Defer(func() { _ = os.RemoveAll(site) }) // the next script reports what is left
		hook.Start()
		env.Defer(hook.Close)
		env.Cd = site
		env.Vars = append(env.Vars, "AGENTRT_HOME="+site+"/state", "HOOK_URL="+hook.URL, "RELEASE="+string(release), "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1")
		env.Values[jobsKey{}].(*jobs).env = env.Vars
		return nil
	}
	return params
}

// poll REGEXP ARG... runs agentrt until what it prints matches, and makes that stdout.
func cmdPoll(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(args[0])
	var out []byte
	until(ts, args[0], func() (string, bool) {
		out, _ = agentrt(ts, args[1:]...).Output() // it may fail until there is something to show
		return string(out), pattern.Match(out)
	})
	fmt.Fprintf(ts.Stdout(), "%s", out)
}

// get URL [BODY] asks serve, with POST if there is a body, and makes the answer stdout.
func cmdGet(ts *testscript.TestScript, neg bool, args []string) {
	method := http.MethodGet
	if len(args) > 1 {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, args[0], strings.NewReader(strings.Join(args[1:], "")))
	ts.Check(err)
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(ts.ReadFile(filepath.Join(ts.Getenv("AGENTRT_HOME"), "token"))))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	ts.Check(err)
	defer response.Body.Close()
	_, err = io.Copy(ts.Stdout(), response.Body)
	ts.Check(err)
	if fmt.Fprint(ts.Stderr(), response.Status); (response.StatusCode == http.StatusOK) == neg {
		ts.Fatalf("the answer is %s", response.Status)
	}
}

// series turns the metrics in stdout into a JSON object, of each one's labels by its name.
func cmdSeries(ts *testscript.TestScript, _ bool, _ []string) {
	var members []string
	for _, sample := range regexp.MustCompile(`(?m)^(agentrt_\w+)\{(.*)\}`).FindAllStringSubmatch(ts.ReadFile("stdout"), -1) {
		labels := regexp.MustCompile(`(\w+)="[^"]*"`).ReplaceAllString(sample[2], `"$1":true`)
		members = append(members, fmt.Sprintf("%q:{%s}", sample[1], labels))
	}
	fmt.Fprintf(ts.Stdout(), "{%s}", strings.Join(slices.Compact(members), ","))
}

// table turns the CSV in stdout into JSON: for each row, its cells by their columns.
func cmdTable(ts *testscript.TestScript, _ bool, _ []string) {
	rows, err := csv.NewReader(strings.NewReader(ts.ReadFile("stdout"))).ReadAll()
	ts.Check(err)
	for _, row := range rows[1:] {
		cells := map[string]string{}
		for i, column := range rows[0] {
			cells[column] = row[i]
		}
		ts.Check(json.NewEncoder(ts.Stdout()).Encode(cells))
	}
}

// certify CERT KEY writes a certificate that signs itself, and its key.
func cmdCertify(ts *testscript.TestScript, _ bool, args []string) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
}

// mcp-server has one tool, motto.
func init() {
	programs["mcp-server"] = func() {
		server := mcp.NewServer(&mcp.Implementation{Name: "mottoes"}, nil)
		mcp.AddTool(server, &mcp.Tool{Name: "motto"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Less is more."}}}, nil, nil
		})
		if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
			log.Fatal(err)
		}
	}
}
