package home

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/agentrt/agentrt/internal/atomicfile"
)

// An Endpoint is how to reach the process that holds an org's store.
type Endpoint struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

func (o Org) endpointFile() string { return filepath.Join(o.dir, "endpoint.json") }

// Publish is for the holder of the store.
func (o Org) Publish(e Endpoint) error { return atomicfile.WriteJSON(o.endpointFile(), e) }

// Unpublish is for the holder of the store, and also clears what a killed one left.
func (o Org) Unpublish() error { return remove(o.endpointFile()) }

// Endpoint returns what was last published. It means something only while
// another process holds the store.
func (o Org) Endpoint() (e Endpoint, err error) {
	data, err := os.ReadFile(o.endpointFile())
	if err == nil {
		err = json.Unmarshal(data, &e)
	}
	return e, err
}
