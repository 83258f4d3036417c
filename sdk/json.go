package sdk

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
	"unsafe"
)

// Object is a JSON object for [JSON]. Its keys are written in sorted order, so
// equal objects give equal bytes.
type Object map[string]any

// Raw is JSON that [JSON] copies as it is, such as a gjson result's Raw. Empty
// stands for null.
type Raw string

// JSON encodes v without reflection. It takes nil, bool, int, int64, float64,
// string, []byte (as text), [Raw], [Object], map[string]string, []any, []Object
// and []string, and panics on any other type. Bytes that are not UTF-8 become
// U+FFFD, and NaN and the infinities become null.
func JSON(v any) []byte { return appendJSON(nil, v) }

func appendJSON(b []byte, v any) []byte {
	switch v := v.(type) {
	case nil:
		return append(b, "null"...)
	case bool:
		return strconv.AppendBool(b, v)
	case int:
		return strconv.AppendInt(b, int64(v), 10)
	case int64:
		return strconv.AppendInt(b, v, 10)
	case float64:
		return appendFloat(b, v)
	case string:
		return appendString(b, v)
	case []byte:
		return appendString(b, unsafe.String(unsafe.SliceData(v), len(v)))
	case Raw:
		if v == "" {
			v = "null"
		}
		return append(b, v...)
	case Object:
		return appendObject(b, v)
	case map[string]string:
		return appendObject(b, v)
	case []any:
		return appendArray(b, v)
	case []Object:
		return appendArray(b, v)
	case []string:
		return appendArray(b, v)
	}
	panic("sdk.JSON: a value has a type that it does not take")
}

// appendFloat writes a million in full, since a reader that wants an integer may
// refuse 1e+06.
func appendFloat(b []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return append(b, "null"...)
	case 1 <= size && size < 1e21:
		return strconv.AppendFloat(b, f, 'f', -1, 64)
	}
	return strconv.AppendFloat(b, f, 'g', -1, 64)
}

func appendObject[V any](b []byte, object map[string]V) []byte {
	b = append(b, '{')
	for i, key := range slices.Sorted(maps.Keys(object)) {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendJSON(append(appendString(b, key), ':'), object[key])
	}
	return append(b, '}')
}

func appendArray[V any](b []byte, array []V) []byte {
	b = append(b, '[')
	for i, v := range array {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendJSON(b, v)
	}
	return append(b, ']')
}

func appendString(b []byte, s string) []byte {
	const hexDigits = "0123456789abcdef"
	b = append(slices.Grow(b, len(s)+2), '"')
	copied := 0
	for i := 0; i < len(s); {
		c := s[i]
		if c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		// Some line readers split at U+2028 and U+2029.
		if size > 1 && r != '\u2028' && r != '\u2029' {
			i += size
			continue
		}
		b = append(b, s[copied:i]...)
		switch r {
		case '"', '\\':
			b = append(b, '\\', c)
		case '\n':
			b = append(b, '\\', 'n')
		case '\t':
			b = append(b, '\\', 't')
		default:
			b = append(b, '\\', 'u', hexDigits[r>>12], hexDigits[r>>8&15], hexDigits[r>>4&15], hexDigits[r&15])
		}
		i += size
		copied = i
	}
	return append(append(b, s[copied:]...), '"')
}
