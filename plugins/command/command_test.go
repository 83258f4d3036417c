package command_test

import (
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/plugins/command"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func prompted(t *testing.T) (*sdktest.Session, int) {
	t.Helper()
	s := sdktest.Open(t, command.Runner, hostabi.Open{Role: "dev", Model: "m", Effort: "low", Private: "/p", Body: []byte("Be brief.")})
	return s, prompt(t, s)
}

func prompt(t *testing.T, s *sdktest.Session) (process int) {
	t.Helper()
	return sdktest.One[hostabi.Spawn](t, s.Send(hostabi.Prompt{ID: 7, Body: []byte("count")})).ID
}

func TestProgramGetsThePromptOnStdinAndItsSeatInVariables(t *testing.T) {
	s, _ := prompted(t)
	sdktest.Expect(t, s.Actions, `
		write_file …instructions.md…Be brief.…
		ready
		turn_started
		delivered …7…
		tool_started …command…
		spawn …"AGENTRT_EFFORT":"low","AGENTRT_INSTRUCTIONS_FILE":"/p/instructions.md","AGENTRT_MODEL":"m","AGENTRT_ROLE":"dev"…
		write_stdin …count…
		close_stdin …`)
}

func TestEachTurnIsAnsweredByItsOwnStdout(t *testing.T) {
	s, id := prompted(t)
	for _, want := range []string{"one", "two"} {
		actions := s.Send(hostabi.Line{Process: id, Body: []byte(want)}, hostabi.Exit{Process: id, Body: []byte("a warning")})
		if end := sdktest.One[hostabi.TurnEnded](t, actions); end.Reason != hostabi.TurnDone || string(end.Body) != want {
			t.Fatalf("the turn ended %q with %q, want %q", end.Reason, end.Body, want)
		}
		id = prompt(t, s)
	}
}

func TestNonZeroExitFailsTheTurnWithItsCause(t *testing.T) {
	s, id := prompted(t)
	end := sdktest.One[hostabi.TurnEnded](t, s.Send(
		hostabi.Line{Process: id, Body: []byte("half")},
		hostabi.Exit{Process: id, Code: 3, Status: "exit status 3", Body: []byte("no disk")},
	))
	const want = "the program ended with exit status 3; the end of its stderr:\nno disk\n\nIts output:\nhalf"
	if end.Reason != hostabi.TurnFailed || string(end.Body) != want {
		t.Fatalf("the turn ended %q with %q", end.Reason, end.Body)
	}
}

func TestStoppingTheProgramIsNoFailure(t *testing.T) {
	for _, stop := range []hostabi.Event{hostabi.Interrupt{}, hostabi.Close{}} {
		s, id := prompted(t)
		sdktest.Expect(t, s.Send(stop, stop, hostabi.Exit{Process: id, Code: -1}, stop), `
			kill …
			tool_ended …
			turn_ended …interrupted…`)
	}
}

func TestRefusedSpawnIsFatal(t *testing.T) {
	s, id := prompted(t)
	sdktest.Expect(t, s.Send(hostabi.Refused{Action: "spawn", ID: id, Reason: "no program"}), `fail …fatal…no program…`)
}
