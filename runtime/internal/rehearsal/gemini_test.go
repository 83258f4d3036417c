package rehearsal_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/rehearsal"
)

// geminiClient follows the documented JSON. Google's SDK would bring gRPC and
// the Cloud libraries into the module.
type geminiClient struct {
	url      string
	contents []geminiContent
	open     []geminiFunction
}

type geminiContent struct {
	Role  string       `json:"role,omitempty"`
	Parts []geminiPart `json:"parts"`
}

type geminiPart struct {
	Text      string          `json:"text,omitempty"`
	Thought   bool            `json:"thought,omitempty"`
	Signature []byte          `json:"thoughtSignature,omitempty"`
	Call      *geminiFunction `json:"functionCall,omitempty"`
	Result    *geminiFunction `json:"functionResponse,omitempty"`
}

type geminiFunction struct {
	ID       string            `json:"id,omitempty"`
	Name     string            `json:"name"`
	Args     json.RawMessage   `json:"args,omitempty"`
	Response map[string]string `json:"response,omitempty"`
}

type geminiResponse struct {
	Error      json.RawMessage
	Candidates []struct {
		Content      geminiContent
		FinishReason string
	}
	UsageMetadata struct{ PromptTokenCount, CachedContentTokenCount, CandidatesTokenCount int64 }
}

func (c *geminiClient) say(text string) {
	c.contents = append(c.contents, geminiContent{"user", []geminiPart{{Text: text}}})
}

func (c *geminiClient) result(text string) {
	var parts []geminiPart
	for _, call := range c.open {
		parts = append(parts, geminiPart{Result: &geminiFunction{ID: call.ID, Name: call.Name, Response: map[string]string{"output": text}}})
	}
	c.contents, c.open = append(c.contents, geminiContent{"user", parts}), nil
}

func (c *geminiClient) ask(ctx context.Context, stream bool) (a answer, err error) {
	chunks, err := c.fetch(ctx, stream)
	if err != nil {
		return a, err
	}
	said := geminiContent{Role: "model"}
	for _, chunk := range chunks {
		var r geminiResponse
		if err := json.Unmarshal([]byte(chunk), &r); err != nil {
			return a, err
		}
		if r.Error != nil {
			return a, errors.New(string(r.Error))
		}
		for _, part := range r.Candidates[0].Content.Parts {
			said.Parts = append(said.Parts, part)
			switch {
			case part.Call != nil:
				a.calls = append(a.calls, part.Call.Name+string(part.Call.Args))
				c.open = append(c.open, *part.Call)
			case part.Thought:
				a.think += part.Text
			default:
				a.text += part.Text
			}
		}
		a.ending = map[string]ending{"STOP": finished, "MAX_TOKENS": capped}[r.Candidates[0].FinishReason]
		u := r.UsageMetadata
		a.usage = split(u.PromptTokenCount, u.CachedContentTokenCount, 0, u.CandidatesTokenCount)
	}
	c.contents = append(c.contents, said)
	return a, nil
}

// fetch returns the JSON values of the answer.
func (c *geminiClient) fetch(ctx context.Context, stream bool) ([]string, error) {
	body, err := json.Marshal(map[string]any{
		"contents":          c.contents,
		"systemInstruction": geminiContent{Parts: []geminiPart{{Text: "be brief"}}},
		"tools":             []map[string][]geminiFunction{{"functionDeclarations": {{Name: "write_file"}}}},
	})
	if err != nil {
		return nil, err
	}
	method := "generateContent"
	if stream {
		method = "streamGenerateContent?alt=sse"
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url+"/v1beta/models/m:"+method, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("X-Goog-Api-Key", rehearsal.Key)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	if resp.Header.Get("Content-Type") != "text/event-stream" {
		return []string{string(text)}, err
	}
	return strings.Split("\n\n"+string(text), "\n\ndata: ")[1:], err
}
