package session

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/hostabi"
)

// sourcePatience bounds the delay from a server that takes a question and never answers.
const sourcePatience = 5 * time.Second

// A toldContext is the size that a source has told. It is zero if none has.
type toldContext struct {
	hostabi.ContextSource
	tokens int
}

// askContext asks all of the manifest's sources at once. Most servers are of none of their
// kinds, so no failure means anything.
func (s *Session) askContext(ctx context.Context) toldContext {
	if !s.cfg.Sizing.OwnServer {
		return toldContext{}
	}
	ctx, cancel := context.WithTimeout(ctx, sourcePatience)
	defer cancel()
	sources := s.cfg.Runner.ContextSources
	sizes := make([]int, len(sources))
	var asking sync.WaitGroup
	for i, source := range sources {
		if req, err := s.sourceRequest(source); err == nil {
			asking.Go(func() { sizes[i] = contextIn(s.fetch(req.WithContext(ctx)), source, s.cfg.Open.Model) })
		}
	}
	asking.Wait()
	for i, tokens := range sizes {
		if tokens > 0 {
			return toldContext{sources[i], tokens}
		}
	}
	return toldContext{}
}

// sourceRequest is held to the same grants as a plugin's own.
func (s *Session) sourceRequest(source hostabi.ContextSource) (*http.Request, error) {
	base, err := url.Parse(s.cfg.Open.BaseURL + "/")
	if err != nil {
		return nil, err
	}
	address, err := base.Parse(strings.ReplaceAll(source.Path, "{model}", url.QueryEscape(s.cfg.Open.Model)))
	if err != nil {
		return nil, err
	}
	request := hostabi.Request{Method: http.MethodGet, URL: address.String()}
	if s.cfg.Key != "" {
		request.Secret = hostabi.SecretAPIKey
	}
	if err := s.scope().Check(request); err != nil {
		return nil, err
	}
	return s.buildRequest(request, body{}, 0)
}

// fetch returns the body of a successful response, or nil.
func (s *Session) fetch(req *http.Request) []byte {
	resp, err := s.client().Do(req)
	if err != nil {
		return nil
	}
	defer resp.Body.Close()
	if body, err := s.readWhole(resp.Body); err == nil && resp.StatusCode == http.StatusOK {
		return body
	}
	return nil
}

// contextIn returns 0 for an answer that does not have a believable size for the model.
func contextIn(answer []byte, source hostabi.ContextSource, model string) int {
	const least, most = 256, 1 << 30
	entry := gjson.ParseBytes(answer)
	if source.List != "" {
		list := entry.Get(source.List)
		entry = gjson.Result{}
		for _, item := range list.ForEach {
			if name := item.Get(source.Name).Str; strings.EqualFold(name, model) || strings.EqualFold(name, model+source.Suffix) {
				entry = item
			}
		}
	}
	if tokens := entry.Get(source.Size).Num; least <= tokens && tokens <= most {
		return int(tokens)
	}
	return 0
}
