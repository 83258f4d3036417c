package claude_test

import (
	"testing"

	"github.com/agentrt/agentrt/hostabi"
)

var callBegins = stream(`{"type":"message_start","message":{"id":"a","model":"m",
	"usage":{"input_tokens":10,"cache_read_input_tokens":20,"cache_creation_input_tokens":30,"output_tokens":1}}}`)

func result(models string) string {
	return `{"type":"result","model_usage_since_last_result":` + models + `}`
}

func TestTokensAreReportedAsTheyStreamAndTheRestWithTheResult(t *testing.T) {
	c := working(t, hostabi.Open{})
	c.expect(`
		called
		usage {"input":10,"cache_read":20,"cache_write":30,"output":1,"priced":true}`, callBegins)
	c.expect(`
		text {"delta":true}
		text {"delta":true} Hi
		text Hi
		usage {"output":39,"priced":true}
		context_fill {"used":100}`,
		stream(`{"type":"content_block_delta","delta":{"thinking":"Hm"}}`),
		stream(`{"type":"content_block_delta","delta":{"text":"Hi"}}`),
		`{"type":"assistant","message":{"id":"a","content":[{"type":"text","text":"Hi"}],"usage":{"input_tokens":10}}}`,
		stream(`{"type":"message_delta","usage":{"input_tokens":10,"output_tokens":40}}`))
	c.expect(`
		context_fill {"used":100,"size":200000}
		usage {"input":5,"output":7,"nano_usd":300000000,"priced":true}
		turn_ended`, result(`{
		"m":{"inputTokens":10,"cacheReadInputTokens":20,"cacheCreationInputTokens":30,"outputTokens":40,"costUSD":0.1,"contextWindow":200000},
		"small":{"inputTokens":5,"outputTokens":7,"costUSD":0.2,"contextWindow":1000}}`))
}

func TestACallThatTheResultForgetsIsNotTakenFromTheNextTurn(t *testing.T) {
	c := working(t, hostabi.Open{})
	c.prints(callBegins)
	c.expect(`turn_ended`, result(`{}`))
	c.expect(`
		turn_started
		usage {"input":4,"priced":true}
		turn_ended`, began, result(`{"m":{"inputTokens":4}}`))
}

func TestACallWithoutAStreamIsCountedOnce(t *testing.T) {
	block := `{"type":"assistant","message":{"id":"b","content":[{"type":"thinking"}],"usage":{"input_tokens":3,"output_tokens":2}}}`
	working(t, hostabi.Open{}).expect(`
		called
		usage {"input":3,"output":2,"priced":true}`, block, block)
}

func TestTheCostOfAnUnknownModelIsAnEstimate(t *testing.T) {
	working(t, hostabi.Open{}).expect(`
		usage {"nano_usd":1000000000,"priced":true,"estimated":true}
		turn_ended`, result(`{"local":{"costUSD":1,"costBasis":"unknown"}}`))
}
