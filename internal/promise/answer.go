package promise

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Answers reports how JSON, which may be many values in a row, departs from what a release
// answered under this name. It may have more fields, and must have all the old ones with their
// old values. Of the fields named in loose, at any depth, only the kind must be the same.
func (r Release) Answers(name string, answer []byte, loose ...string) error {
	now, err := values(answer)
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	for _, v := range now {
		if err := json.NewEncoder(&lines).Encode(v); err != nil {
			return err
		}
	}
	kept, err := r.Fixture("answers/"+name+".jsonl", lines.Bytes())
	if err != nil {
		return err
	}
	then, err := values(kept)
	if err != nil {
		return err
	}
	return departures(name, then, now, loose)
}

func values(text []byte) (all []any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	for {
		var v any
		if err := decoder.Decode(&v); errors.Is(err, io.EOF) && all != nil {
			return all, nil
		} else if err != nil {
			return nil, fmt.Errorf("this is not JSON: %w\n%.500s", err, text)
		}
		all = append(all, abridged(v))
	}
}

// abridged puts digests in the place of long texts, which keeps fixtures readable.
func abridged(v any) any {
	switch v := v.(type) {
	case map[string]any:
		for key := range v {
			v[key] = abridged(v[key])
		}
	case []any:
		for i := range v {
			v[i] = abridged(v[i])
		}
	case string:
		if len(v) > 500 {
			return fmt.Sprintf("(%d bytes, SHA-256 %x)", len(v), sha256.Sum256([]byte(v)))
		}
	}
	return v
}

func departures(path string, then, now any, loose []string) (err error) {
	if fmt.Sprintf("%T", then) != fmt.Sprintf("%T", now) {
		return fmt.Errorf("%s was %.200v, and is now of another kind: %.200v", path, then, now)
	}
	switch then := then.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(then)) {
			value, present := now.(map[string]any)[key]
			if !present {
				err = errors.Join(err, fmt.Errorf("%s.%s is gone", path, key))
			} else if !slices.Contains(loose, key) || fmt.Sprintf("%T", then[key]) != fmt.Sprintf("%T", value) {
				err = errors.Join(err, departures(path+"."+key, then[key], value, loose))
			}
		}
	case []any:
		now := now.([]any)
		if len(now) != len(then) {
			return fmt.Errorf("%s had %d items, and now has %d", path, len(then), len(now))
		}
		for i := range then {
			err = errors.Join(err, departures(fmt.Sprintf("%s[%d]", path, i), then[i], now[i], loose))
		}
	default:
		if then != now {
			return fmt.Errorf("%s was %v, and is now %v", path, then, now)
		}
	}
	return err
}
