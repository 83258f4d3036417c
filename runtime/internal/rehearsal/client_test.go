package rehearsal_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/anthropics/anthropic-sdk-go/v2"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

// A client holds one conversation through a vendor's SDK. It offers the tool
// write_file, and is instructed "be brief".
type client interface {
	say(text string)
	// result answers each tool call of the last reply.
	result(text string)
	ask(ctx context.Context, stream bool) (answer, error)
}

// An answer is a reply as an SDK understood it, however far it got.
type answer struct {
	think, text string
	calls       []string // name, then arguments
	ending      ending
	usage       rehearsal.Usage
}

type ending string

const (
	unfinished ending = ""
	finished   ending = "finished"
	capped     ending = "capped"
)

var clients = map[rehearsal.Format]func(url string) client{
	rehearsal.Chat:      func(url string) client { return &chatClient{sdk: openAI(url)} },
	rehearsal.Responses: func(url string) client { return &responsesClient{sdk: openAI(url)} },
	rehearsal.Messages:  func(url string) client { return &messagesClient{sdk: claude(url)} },
	rehearsal.Gemini:    func(url string) client { return &geminiClient{url: url} },
}

// The lists of options replace the SDKs' defaults, which read the environment.

func openAI(url string) []option.RequestOption {
	return []option.RequestOption{option.WithBaseURL(url + "/v1"), option.WithAPIKey(rehearsal.Key), option.WithMaxRetries(0)}
}

func claude(url string) anthropic.MessageService {
	return anthropic.NewMessageService(
		anthropicoption.WithBaseURL(url), anthropicoption.WithAPIKey(rehearsal.Key), anthropicoption.WithMaxRetries(0))
}

type chatClient struct {
	sdk      []option.RequestOption
	messages []openai.ChatCompletionMessageParamUnion
	open     []string
}

func (c *chatClient) say(text string) { c.messages = append(c.messages, openai.UserMessage(text)) }

func (c *chatClient) result(text string) {
	for _, id := range c.open {
		c.messages = append(c.messages, openai.ToolMessage(text, id))
	}
	c.open = nil
}

func (c *chatClient) ask(ctx context.Context, stream bool) (a answer, err error) {
	params := openai.ChatCompletionNewParams{
		Model:    "m",
		Messages: append([]openai.ChatCompletionMessageParamUnion{openai.SystemMessage("be brief")}, c.messages...),
		Tools:    []openai.ChatCompletionToolUnionParam{openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: "write_file"})},
	}
	sdk := openai.NewChatCompletionService(c.sdk...)
	var completion *openai.ChatCompletion
	if stream {
		params.StreamOptions.IncludeUsage = openai.Bool(true)
		var sum openai.ChatCompletionAccumulator
		chunks := sdk.NewStreaming(ctx, params)
		defer chunks.Close()
		for chunks.Next() {
			if !sum.AddChunk(chunks.Current()) {
				return a, errors.New("the SDK refused a chunk")
			}
			a.think += gjson.Get(chunks.Current().RawJSON(), "choices.0.delta.reasoning_content").Str
			sum.Usage = chunks.Current().Usage
		}
		completion, err = &sum.ChatCompletion, chunks.Err()
	} else if completion, err = sdk.New(ctx, params); err == nil {
		a.think = gjson.Get(completion.RawJSON(), "choices.0.message.reasoning_content").Str
	}
	if completion == nil || len(completion.Choices) == 0 {
		return a, err
	}
	choice := completion.Choices[0]
	a.text = choice.Message.Content
	for _, call := range choice.Message.ToolCalls {
		a.calls = append(a.calls, call.Function.Name+call.Function.Arguments)
		c.open = append(c.open, call.ID)
	}
	a.ending = map[string]ending{"stop": finished, "tool_calls": finished, "length": capped}[choice.FinishReason]
	u := completion.Usage
	a.usage = split(u.PromptTokens, u.PromptTokensDetails.CachedTokens, u.PromptTokensDetails.CacheWriteTokens, u.CompletionTokens)
	c.messages = append(c.messages, choice.Message.ToParam())
	return a, err
}

// split takes the cached tokens out of a prompt that includes them.
func split(prompt, read, written, output int64) rehearsal.Usage {
	return rehearsal.Usage{Input: prompt - read - written, CacheRead: read, CacheWrite: written, Output: output}
}

type responsesClient struct {
	sdk   []option.RequestOption
	items responses.ResponseInputParam
	open  []string
}

func (c *responsesClient) say(text string) {
	c.items = append(c.items, responses.ResponseInputItemParamOfMessage(text, "user"))
}

func (c *responsesClient) result(text string) {
	for _, id := range c.open {
		c.add(`{"type":"function_call_output","call_id":` + quote(id) + `,"output":` + quote(text) + `}`)
	}
	c.open = nil
}

func (c *responsesClient) add(item string) {
	c.items = append(c.items, param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(item)))
}

func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

func (c *responsesClient) ask(ctx context.Context, stream bool) (a answer, err error) {
	params := responses.ResponseNewParams{
		Model:        "m",
		Instructions: openai.String("be brief"),
		Input:        responses.ResponseNewParamsInputUnion{OfInputItemList: c.items},
		Tools:        []responses.ToolUnionParam{{OfFunction: &responses.FunctionToolParam{Name: "write_file"}}},
	}
	sdk := responses.NewResponseService(c.sdk...)
	response := &responses.Response{}
	if stream {
		events := sdk.NewStreaming(ctx, params)
		defer events.Close()
		for events.Next() {
			switch e := events.Current().AsAny().(type) {
			case responses.ResponseOutputItemAddedEvent:
				if e.Item.Type == "function_call" {
					a.calls = append(a.calls, e.Item.Name)
				}
			case responses.ResponseReasoningSummaryTextDeltaEvent:
				a.think += e.Delta
			case responses.ResponseTextDeltaEvent:
				a.text += e.Delta
			case responses.ResponseFunctionCallArgumentsDeltaEvent:
				a.calls[len(a.calls)-1] += e.Delta
			case responses.ResponseCompletedEvent:
				response = &e.Response
			case responses.ResponseIncompleteEvent:
				response = &e.Response
			case responses.ResponseFailedEvent:
				return a, errors.New(e.Response.Error.RawJSON())
			case nil:
				return a, errors.New("the SDK does not know the event " + events.Current().Type)
			}
		}
		err = events.Err()
	} else if response, err = sdk.New(ctx, params); err != nil {
		return a, err
	}
	for _, item := range response.Output {
		c.add(item.RawJSON())
		if item.Type == "function_call" {
			c.open = append(c.open, item.CallID)
		}
		if stream {
			continue
		}
		switch item := item.AsAny().(type) {
		case responses.ResponseReasoningItem:
			a.think = item.Summary[0].Text
		case responses.ResponseOutputMessage:
			a.text = item.Content[0].Text
		case responses.ResponseFunctionToolCall:
			a.calls = append(a.calls, item.Name+item.Arguments)
		}
	}
	a.ending = map[responses.ResponseStatus]ending{"completed": finished, "incomplete": capped}[response.Status]
	u := response.Usage
	a.usage = split(u.InputTokens, u.InputTokensDetails.CachedTokens, u.InputTokensDetails.CacheWriteTokens, u.OutputTokens)
	return a, err
}

type messagesClient struct {
	sdk      anthropic.MessageService
	messages []anthropic.MessageParam
	open     []string
}

func (c *messagesClient) say(text string) {
	c.messages = append(c.messages, anthropic.NewUserMessage(anthropic.NewTextBlock(text)))
}

func (c *messagesClient) result(text string) {
	var results []anthropic.ContentBlockParamUnion
	for _, id := range c.open {
		results = append(results, anthropic.NewToolResultBlock(id, text, false))
	}
	c.messages, c.open = append(c.messages, anthropic.NewUserMessage(results...)), nil
}

func (c *messagesClient) ask(ctx context.Context, stream bool) (a answer, err error) {
	params := anthropic.MessageNewParams{
		Model: "m", MaxTokens: 1000, Messages: c.messages,
		System: []anthropic.TextBlockParam{{Text: "be brief"}},
		Tools:  []anthropic.ToolUnionParam{{OfTool: &anthropic.ToolParam{Name: "write_file"}}},
	}
	message := &anthropic.Message{}
	if stream {
		events := c.sdk.NewStreaming(ctx, params)
		defer events.Close()
		for events.Next() {
			if err := message.Accumulate(events.Current()); err != nil {
				return a, err
			}
		}
		err = events.Err()
	} else if message, err = c.sdk.New(ctx, params); err != nil {
		return a, err
	}
	for _, block := range message.Content {
		a.think += block.Thinking
		a.text += block.Text
		if block.Type == "tool_use" {
			a.calls = append(a.calls, block.Name+string(block.Input))
			c.open = append(c.open, block.ID)
		}
	}
	a.ending = map[anthropic.StopReason]ending{"end_turn": finished, "tool_use": finished, "max_tokens": capped}[message.StopReason]
	u := message.Usage
	a.usage = rehearsal.Usage{Input: u.InputTokens, CacheRead: u.CacheReadInputTokens, CacheWrite: u.CacheCreationInputTokens, Output: u.OutputTokens}
	c.messages = append(c.messages, message.ToParam())
	return a, err
}

// describe includes the fields that OpenAI's SDK leaves out of an error's text.
func describe(err error) string {
	if e, ok := errors.AsType[*openai.Error](err); ok {
		return e.Code + ": " + e.Message
	}
	return fmt.Sprint(err)
}
