package openai

import (
	"github.com/tidwall/gjson"

	"github.com/agentrt/agentrt/sdk"
)

// reasoningDetails are OpenRouter's blocks of reasoning. Those of text arrive
// in pieces, and must go back whole for their signatures to hold.
type reasoningDetails []*reasoningDetail

type reasoningDetail struct {
	// textKey is the field that arrives in pieces, if one does.
	textKey string
	text    []byte
	index   string
	signed  bool
	fields  sdk.Object
}

var detailTextKeys = map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}

// add returns how much it has added.
func (ds *reasoningDetails) add(piece gjson.Result) (size int) {
	textKey, index := detailTextKeys[piece.Get("type").Str], piece.Get("index").Raw
	var d *reasoningDetail
	if n := len(*ds); n > 0 {
		d = (*ds)[n-1]
	}
	if d == nil || textKey == "" || d.textKey != textKey || d.index != index || d.signed && piece.Get(textKey).Str != "" {
		d = &reasoningDetail{textKey: textKey, index: index, fields: sdk.Object{}}
		*ds = append(*ds, d)
		size = itemSize
	}
	for key, v := range piece.ForEach {
		switch {
		case key.Str == textKey:
			d.text = append(d.text, v.Str...)
			d.fields[textKey] = d.text
			size += len(v.Str)
		case d.fields[key.Str] == nil || v.String() != "" && d.fields[key.Str] != sdk.Raw(v.Raw):
			d.fields[key.Str] = sdk.Raw(v.Raw)
			d.signed = d.signed || key.Str == "signature" && v.Str != ""
			size += len(v.Raw)
		}
	}
	return size
}

func (ds reasoningDetails) encode() []sdk.Object {
	out := make([]sdk.Object, len(ds))
	for i, d := range ds {
		out[i] = d.fields
	}
	return out
}
