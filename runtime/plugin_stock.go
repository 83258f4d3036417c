package runtime

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/agentrt/agentrt/runtime/internal/config"
	"github.com/agentrt/agentrt/runtime/internal/home"
	"github.com/agentrt/agentrt/runtime/internal/plugin"
	"github.com/agentrt/agentrt/runtime/internal/tomlfile"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// A stock is the three records of an org's plugins, which must agree before one runs.
// An agent may be able to edit the first two. Only the user can write the third.
type stock struct {
	file    string
	entries []*config.Plugin
	lock    config.Lock
	folder  home.Org
}

// open takes from source the text of each file that is in it.
func (p *Plugins) open(source config.Source) (s stock, err error) {
	s.file = p.file
	if s.entries, err = config.ReadPlugins(source, p.file); err != nil {
		return s, published(err)
	}
	if s.lock, err = config.ReadLock(source, p.file); err != nil {
		return s, published(err)
	}
	s.folder, err = home.For(p.host.home, p.file)
	return s, err
}

// openOrNew takes a missing org file for an empty one.
func (p *Plugins) openOrNew() (stock, error) {
	source := config.Source{}
	if path, err := filepath.Abs(p.file); err == nil && missing(path) {
		source[path] = ""
	}
	return p.open(source)
}

func missing(file string) bool {
	_, err := os.Stat(file)
	return errors.Is(err, os.ErrNotExist)
}

func findPlugin(entries []*config.Plugin, name string) *config.Plugin {
	if i := slices.IndexFunc(entries, func(e *config.Plugin) bool { return strings.EqualFold(e.Name, name) }); i >= 0 {
		return entries[i]
	}
	return nil
}

func (s stock) need(name string) (*config.Plugin, error) {
	if entry := findPlugin(s.entries, name); entry != nil {
		return entry, nil
	}
	return nil, fmt.Errorf("%s has no plugin %q\n  see those that it has with: agentrt plugin list", s.file, name)
}

// checkPin returns nil if the lock pins what an entry names.
func (s stock) checkPin(entry *config.Plugin) *Problem {
	switch pin, pinned := s.lock[entry.Name]; {
	case !pinned:
		return pluginProblem(entry, review(entry), "is not pinned in agentrt.lock")
	case pin.Source != entry.Source:
		return pluginProblem(entry, review(entry), "comes from %s, and agentrt.lock pins the one from %s", entry.Source, pin.Source)
	}
	return nil
}

// check returns nil if a plugin's pinned module is approved and at hand. If fresh, the
// file that it came from must also be the same still, or gone.
func (s stock) check(entry *config.Plugin, fresh bool) *Problem {
	if problem := s.checkPin(entry); problem != nil {
		return problem
	}
	pin, kept := s.lock[entry.Name], s.folder.Plugin(entry.Name)
	if fresh && entry.Path != "" {
		if module, err := plugin.ReadFile(entry.Path); err == nil && wasm.Digest(module) != pin.Digest {
			return pluginProblem(entry, review(entry), "has changed: %s is not the module that agentrt.lock pins", entry.Source)
		}
	}
	if kept.Approved(pin.Digest) == nil {
		return pluginProblem(entry, "see what it asks for, and approve it, with: agentrt plugin sync", "is pinned, but you have not approved that module for this org")
	}
	if module, err := os.ReadFile(kept.Module(pin.Digest)); err != nil || wasm.Digest(module) != pin.Digest {
		return pluginProblem(entry, "fetch it again with: agentrt plugin sync", "is approved, but your copy of it is missing or damaged")
	}
	return nil
}

// change calls edit on the records as they are now, since the user may have taken long
// to decide, and while no other process changes them.
func (p *Plugins) change(edit func(stock) error) error {
	folder, err := home.For(p.host.home, p.file)
	if err != nil {
		return err
	}
	turn := flock.New(folder.PluginsLock())
	if err := errors.Join(folder.Make(), turn.Lock()); err != nil {
		return fmt.Errorf("your approvals cannot be changed: %w\n  check the permissions of %s; no agent's sandbox can reach it", err, p.host.home)
	}
	defer turn.Close()
	s, err := p.openOrNew()
	if err != nil {
		return err
	}
	return edit(s)
}

// approve keeps a module for the org. Earlier ones lose their approval, so that an edit
// of the lock cannot bring one back, except for that which the accepted copy runs.
func (s stock) approve(name string, c candidate) error {
	keep := []string{c.digest}
	if a, err := readAcceptance(s.folder); err == nil {
		if lock, err := config.ReadLock(a.Source, a.File); err == nil {
			keep = append(keep, lock[name].Digest)
		}
	}
	kept := s.folder.Plugin(name)
	if err := errors.Join(kept.Approve(c.digest, c.module, plugin.Lines(c.grants)), kept.Withdraw(keep...)); err != nil {
		return fmt.Errorf("plugin %s cannot be kept: %w\n  check the state folder's permissions and its disk", name, err)
	}
	return nil
}

// firstOrg is the org file that is made for a plugin where there is none.
const firstOrg = `# goal = "…"   # or give one with: agentrt run --task "…"
runner = %q

[roles.lead]
`

// draft returns the org file with an entry as given.
func (s stock) draft(entry *config.Plugin, runner string) (*tomlfile.Draft, error) {
	d, err := tomlfile.Edit(s.file, fmt.Sprintf(firstOrg, runner))
	if err != nil {
		return nil, published(err)
	}
	table, old := []string{"plugins", entry.Name}, findPlugin(s.entries, entry.Name)
	key, other := "path", "url"
	if entry.Path == "" {
		key, other = other, key
	}
	if old == nil || old.Source != entry.Source {
		d.Set(table, key, entry.Source)
		d.Remove("plugins", entry.Name, other)
	}
	if len(entry.Replaces) > 0 && (old == nil || !slices.Equal(old.Replaces, entry.Replaces)) {
		d.Set(table, "replaces", entry.Replaces)
	}
	if now, ok := drafted(d, entry.Name); !ok || now == nil || now.Source != entry.Source || !slices.Equal(now.Replaces, entry.Replaces) {
		return nil, s.uneditable(entry)
	}
	return d, nil
}

func (s stock) uneditable(entry *config.Plugin) error {
	return fmt.Errorf("%s cannot be edited, because of the way in which its plugins are written\n  give each a table of its own, such as [plugins.%s]", s.file, entry.Name)
}

// drafted returns an entry as a draft has it, and whether the draft can be read.
func drafted(d *tomlfile.Draft, name string) (entry *config.Plugin, ok bool) {
	doc, err := d.File()
	if err != nil {
		return nil, false
	}
	entries, err := config.PluginsOf(doc)
	return findPlugin(entries, name), err == nil
}

// sharer returns another org file of the folder that relies on a plugin's pin, or "".
func (s stock) sharer(name string) string {
	dir := filepath.Dir(s.file)
	files, _ := os.ReadDir(dir) // if it cannot be read, the lock cannot be written
	for _, f := range files {
		other := filepath.Join(dir, f.Name())
		if filepath.Ext(other) != ".toml" || !f.Type().IsRegular() || other == filepath.Clean(s.file) {
			continue
		}
		entries, _ := config.ReadPlugins(config.Source{}, other) // not every such file is an org
		if e := findPlugin(entries, name); e != nil && e.Name == name && s.checkPin(e) == nil {
			return other
		}
	}
	return ""
}

// save writes the lock first, since a pin without an entry does no harm.
func (s stock) save(d *tomlfile.Draft) error {
	err := s.lock.Save(s.file)
	if err == nil {
		err = d.Save()
	}
	if err != nil {
		return fmt.Errorf("%s and its lock cannot be written: %w\n  check their folder's permissions and its disk", s.file, err)
	}
	return nil
}
