// Package amount reads numbers as people write them in a file, such as "5M", "$20" or "1.5 GiB".
package amount

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
)

// A Quantity is a number with the unit written after it, in lower case.
type Quantity struct {
	Number float64
	Unit   string
}

// A comma or a space may only group thousands: "1,5" is not 15.
var quantityForm = regexp.MustCompile(`^(-?(?:(?:[1-9]\d{0,2}(?:[, ]\d{3})+|\d+(?:_\d+)*)(?:\.\d+)?|\.\d+)) ?([a-z%$][a-z ]*)?$`)

// Parse reads a text such as "1.5 GiB". A dollar sign is a unit on either side.
func Parse(text string) (q Quantity, ok bool) {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	if amount, ok := strings.CutPrefix(strings.TrimPrefix(text, "us"), "$"); ok {
		text = strings.TrimSpace(amount) + "$"
	}
	parts := quantityForm.FindStringSubmatch(text)
	if parts == nil {
		return q, false
	}
	number, err := strconv.ParseFloat(strings.NewReplacer(",", "", "_", "", " ", "").Replace(parts[1]), 64)
	return Quantity{number, parts[2]}, err == nil
}

// Of reads a number, or a string that may have a unit.
func Of(v *tomlfile.Value) (q Quantity, ok bool) {
	switch written := v.Any().(type) {
	case int64:
		return Quantity{Number: float64(written)}, true
	case float64:
		return Quantity{Number: v.Number(0)}, v.OK()
	case string:
		return Parse(written)
	}
	return q, false
}

// AsWritten is for a message about a quantity that was read without a mistake.
func AsWritten(v *tomlfile.Value) string {
	if text, ok := v.Any().(string); ok {
		return strings.TrimSpace(text)
	}
	return strconv.FormatFloat(v.Number(0), 'f', -1, 64)
}
