// Command unruly is a plugin whose runners misbehave. wasmtest.Unruly lists them.
package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk"
)

var (
	prompts int
	hoard   [][]byte
)

func init() {
	register("echo", func(_ *sdk.Host, text string) string { return text })
	register("panic", func(_ *sdk.Host, text string) string { panic(text) })
	register("spin", func(*sdk.Host, string) string {
		for {
		}
	})
	register("hog", func(*sdk.Host, string) string {
		for {
			hoard = append(hoard, make([]byte, 16<<20))
		}
	})
	register("exit", func(*sdk.Host, string) string {
		fmt.Fprintln(os.Stderr, "giving up")
		os.Exit(3)
		return ""
	})
	register("block", func(*sdk.Host, string) string { return <-make(chan string) })
	register("flood", func(h *sdk.Host, _ string) string {
		for range 70_000 {
			h.Do(hostabi.Called{})
		}
		return ""
	})
	register("unknown", func(h *sdk.Host, _ string) string {
		h.Do(hostabi.UnknownAction{Type: "teleport", ID: 7})
		return ""
	})
	register("garbage", func(h *sdk.Host, _ string) string {
		h.Do(hostabi.UnknownAction{})
		return ""
	})
	register("probe", probe)
	register("count", func(*sdk.Host, string) string { return strconv.Itoa(prompts) })
	register("grow", func(*sdk.Host, string) string {
		hoard = append(hoard, make([]byte, 40<<20))
		return strconv.Itoa(prompts)
	})
}

func probe(*sdk.Host, string) string {
	time.Sleep(24 * time.Hour)
	_, errRoot := os.ReadDir("/")
	_, errHere := os.ReadDir(".")
	typed, _ := os.Stdin.Read(make([]byte, 1))
	return fmt.Sprintf("env=%d args=%d files=%t stdin=%d year=%d\n%d %s",
		len(os.Environ()), len(os.Args), errRoot == nil || errHere == nil, typed, time.Now().Year(),
		time.Now().UnixNano(), rand.Text())
}

// register adds a runner that answers each prompt. An empty answer leaves the
// turn open.
func register(name string, answer func(*sdk.Host, string) string) {
	sdk.Register(sdk.Runner{
		Manifest: hostabi.Runner{Name: name, Title: "Unruly " + name, Kind: hostabi.KindCLI},
		Open: func(h *sdk.Host, _ hostabi.Open) sdk.Session {
			h.Do(hostabi.Ready{})
			return session{h, answer}
		},
	})
}

type session struct {
	host   *sdk.Host
	answer func(*sdk.Host, string) string
}

func (s session) Handle(event hostabi.Event) {
	switch e := event.(type) {
	case hostabi.Prompt:
		prompts++
		s.host.Do(hostabi.TurnStarted{})
		s.host.Do(hostabi.Delivered{Prompt: e.ID})
		if text := s.answer(s.host, string(e.Body)); text != "" {
			s.say(text)
		}
	case hostabi.Refused:
		s.say(e.Reason)
	}
}

func (s session) say(text string) {
	s.host.Do(hostabi.Text{Body: []byte(text)})
	s.host.Do(hostabi.TurnEnded{Body: []byte(text)})
}

func main() {}
