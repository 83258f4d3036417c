package codex

import (
	"fmt"
	"slices"
	"testing"

	"github.com/agentrt/agentrt/hostabi"
	"github.com/agentrt/agentrt/sdk/sdktest"
)

func usage(calls int) string {
	return fmt.Sprintf(`{"inputTokens":%d,"cachedInputTokens":%d,"cacheWriteInputTokens":%d,"outputTokens":%d}`, 130*calls, 100*calls, 20*calls, 5*calls)
}

var oneCall = hostabi.Usage{Input: 10, CacheRead: 100, CacheWrite: 20, Output: 5}

func (p peer) total(turn string, calls int) {
	p.notify("thread/tokenUsage/updated", `{"turnId":"`+turn+`","tokenUsage":{"total":`+usage(calls)+`,"last":`+usage(1)+`}}`)
}

func (p peer) expectCalls(want ...hostabi.Usage) {
	p.t.Helper()
	got, called := sdktest.All[hostabi.Usage](p.Actions), len(sdktest.All[hostabi.Called](p.Actions))
	if !slices.Equal(got, want) || called != len(want) {
		p.t.Errorf("%d calls used %+v, want %+v", called, got, want)
	}
}

func TestRepeatedTotalsAreNotCountedAgain(t *testing.T) {
	p := working(t)
	p.total("earlier", 7)
	p.total("N", 7)
	p.total("N", 8)
	p.total("N", 8)
	p.expectCalls(oneCall)
}

func TestEarlierSessionsAreNotCountedWithoutABaseline(t *testing.T) {
	p := working(t)
	p.total("N", 8)
	p.expectCalls(oneCall)
}

func TestCountingGoesOnAfterAnOverflowZeroesTheTotal(t *testing.T) {
	p := working(t)
	for _, calls := range []int{1, 2, 0, 1} {
		p.total("N", calls)
	}
	p.expectCalls(oneCall, oneCall, oneCall)
}

func TestAResponseIsCountedBeforeItsToolsFinishAndOnlyThen(t *testing.T) {
	p := working(t)
	p.notify("rawResponse/completed", `{"usage":`+usage(1)+`}`)
	p.expectCalls(oneCall)
	p.notify("item/started", `{"item":{"type":"commandExecution","id":"c"}}`)
	p.total("N", 1)
	p.complete("completed")
	p.expectCalls(oneCall)
}

func TestEachCallOfAServerThatGivesNoUsageIsEstimated(t *testing.T) {
	p := working(t)
	for range 2 {
		p.notify("item/started", `{"item":{"type":"agentMessage"}}`)
		p.notify("rawResponse/completed", `{"usage":null}`)
		p.notify("item/started", `{"item":{"type":"commandExecution","id":"c"}}`)
	}
	p.complete("completed")
	p.expectCalls(hostabi.Usage{Unknown: true}, hostabi.Usage{Unknown: true})
}

func TestACallThatWasCutOffIsEstimated(t *testing.T) {
	p := working(t)
	p.notify("item/started", `{"item":{"type":"agentMessage"}}`)
	p.complete("interrupted")
	p.expectCalls(hostabi.Usage{Unknown: true})
}
