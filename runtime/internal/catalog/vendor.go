package catalog

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"
	"github.com/BurntSushi/toml"

	"github.com/agentrt/agentrt/internal/preset"
)

// A vendor is one of the catalogue's price lists.
type vendor struct {
	maker
	// host and path are empty where the catalogue gives no fixed endpoint.
	host, path string
	models     []catwalk.Model
}

// A maker is what the catalogue does not say of a vendor.
type maker struct {
	// Families are how the names of its own models begin. A reseller has none.
	Families []string
	// Prefixes stand for it in "vendor/model".
	Prefixes []string
}

// makers are by the catalogue's id.
func makers() (all map[string]maker) {
	if _, err := toml.Decode(preset.Makers(), &all); err != nil {
		panic(err)
	}
	return all
}

func (m maker) makes(model string) bool {
	return slices.ContainsFunc(m.Families, func(family string) bool { return strings.HasPrefix(model, family) })
}

var vendors = sync.OnceValue(decode)

func decode() []*vendor {
	var all []*vendor
	makers := makers()
	for _, p := range embedded.GetAll() {
		v := &vendor{maker: makers[string(p.ID)], models: p.Models}
		v.Prefixes = append(slices.Clip(v.Prefixes), string(p.ID))
		if u, err := url.Parse(p.APIEndpoint); err == nil && u.Host != "" {
			v.host, v.path = u.Hostname(), u.Path
		}
		for i := range v.models {
			v.models[i].ID = strings.ToLower(v.models[i].ID)
		}
		all = append(all, v)
	}
	return all
}

// find returns the model of that name, or else its only variant.
func (v *vendor) find(name string) (Model, bool) {
	var variants []catwalk.Model
	stem, dated := cutVersion(name)
	for _, m := range v.models {
		if m.ID == name {
			return modelOf(m), true
		}
		if !strings.HasPrefix(m.ID, stem) {
			continue
		}
		// Two dates are two models, which may differ in price.
		if itsStem, itsDated := cutVersion(m.ID); itsStem == stem && (!dated || !itsDated) {
			variants = append(variants, m)
		}
	}
	if len(variants) != 1 {
		return Model{}, false
	}
	return modelOf(variants[0]), true
}

var dateSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[-@]20\d\d-?\d\d-?\d\d$`) })

// cutVersion takes a date or "-latest" off a model's name.
func cutVersion(name string) (stem string, dated bool) {
	if at := dateSuffix().FindStringIndex(name); at != nil {
		return name[:at[0]], true
	}
	return strings.TrimSuffix(name, "-latest"), false
}

func modelOf(m catwalk.Model) Model {
	return Model{Price: priceOf(m), Window: int(m.ContextWindow), MaxOutput: int(m.DefaultMaxTokens)}
}
