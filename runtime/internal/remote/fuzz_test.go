package remote

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/agentrt/agentrt/runtime/internal/cluster"
	"github.com/agentrt/agentrt/runtime/internal/machine"
)

func FuzzMessagesArriveAsTheyWereSentUpToACut(f *testing.F) {
	f.Add("a.txt", []byte("text"), uint16(0))
	f.Add("}\n{\"ID\":7}\u2028", []byte{0xff, 0, '"'}, uint16(9))
	f.Add("", []byte{}, uint16(2))
	f.Fuzz(func(t *testing.T, name string, content []byte, lost uint16) {
		// Names come out of JSON on either side, so they are text.
		name = strings.ToValidUTF8(name, "?")
		var stream bytes.Buffer
		var sent []to[file]
		var ends []int
		for id := range uint64(3) {
			sent = append(sent, to[file]{id, file{name, append([]byte{byte(id)}, content...)}})
			if err := json.NewEncoder(&stream).Encode(sent[id]); err != nil {
				t.Fatal(err)
			}
			ends = append(ends, stream.Len()-len("\n"))
		}
		stream.Truncate(max(stream.Len()-int(lost), 0))
		whole, _ := slices.BinarySearch(ends, stream.Len()+1)

		in := newDecoder(iotest.HalfReader(&stream))
		for _, want := range sent[:whole] {
			var got to[file]
			if err := in.next(&got); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%+v arrives as %+v: %v", want, got, err)
			}
		}
		if err := in.next(new(to[file])); !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("after the %d whole messages comes %v", whole, err)
		}
	})
}

func FuzzAWorkerTakesOnlyOrdersThatItsOperatorAllows(f *testing.F) {
	const login = "BUS_LOGIN"
	f.Setenv(login, "open-sesame-to-nats")
	allowed, err := os.Executable()
	if err != nil {
		f.Fatal(err)
	}
	quoted, _ := json.Marshal(allowed)
	for _, rest := range []string{
		`"Command":[` + string(quoted) + `],"Runner":{"grants":{"programs":[{"name":"sh"}]}}`,
		`"Command":["sh"],"Runner":{"grants":{"programs":[{}]}}`,
		`"Inherit":["BUS_LOGIN"],"Policy":{"Env":["bus_login"]},"Runner":{"grants":{"inherit":["BUS_LOGIN"]}}`,
		`"Env":["A=1","Path=."],"Sandbox":{"Read":["~/a"]}`,
		`"Tools":true,"Policy":{"Shell":"deny","ShellAllow":["make *"],"Write":["a/"]}`,
		`"Agent":"../dev"`,
		`"Role":"lead"`,
	} {
		f.Add(`{"ID":1,"Body":{"Agent":"dev.a","Role":"dev",` + rest + `}}`)
	}
	f.Fuzz(func(t *testing.T, message string) {
		g := newGuest(Options{Programs: []string{allowed}, Server: cluster.Server{TokenEnv: login}})
		var q to[machine.Order]
		if newDecoder(strings.NewReader(message)).next(&q) != nil || g.vet(&q.Body) != nil {
			return
		}
		o := q.Body
		if !strings.EqualFold(o.Role, "dev") || o.Agent == "" || strings.ContainsAny(o.Agent, `/\:`) || strings.Contains(o.Agent, "..") {
			t.Errorf("it lodges agent %q of role %q", o.Agent, o.Role)
		}
		if slices.Contains(slices.Concat(o.Inherit, o.Policy.Env, o.Runner.Grants.Inherit), login) {
			t.Error("the role inherits the worker's login")
		}
		if slices.ContainsFunc(o.Env, func(entry string) bool { return strings.HasPrefix(strings.ToUpper(entry), "PATH=") }) {
			t.Errorf("the role gets %q", o.Env)
		}
		for i, program := range o.Runner.Grants.Programs {
			if i == 0 && len(o.Command) > 0 {
				program.Name = o.Command[0]
			}
			if native(program.Name) != allowed {
				t.Errorf("the role may run %q", program.Name)
			}
		}
		if o.Tools && (o.Policy.Shell != "deny" || len(o.Policy.ShellAllow) > 0) {
			t.Errorf("the role has a shell under %+v", o.Policy)
		}
	})
}
