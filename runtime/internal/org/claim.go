package org

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentrt/agentrt/runtime/internal/org/desk"
	"github.com/agentrt/agentrt/runtime/internal/prompt"
)

const (
	// maxClaims is for each role.
	maxClaims = 100
	maxPath   = 1024
	// filesWait names the wait of wait_for_files.
	filesWait = "files"
)

type claimArgs struct {
	Path   string `json:"path"`
	Intent string `json:"intent"`
}

// deskPath checks a path that the session has made relative to the workspace if it could,
// and ended with a slash if it is a folder's.
func deskPath(given string) (string, error) {
	clean := path.Clean(strings.TrimSpace(given))
	switch {
	case clean == ".":
		return "", errors.New("path is missing; name one file")
	case len(clean) > maxPath:
		return "", fmt.Errorf("path has %d bytes, and the limit is %d; name one file, from the workspace's folder", len(clean), maxPath)
	case path.IsAbs(clean), clean == "..", strings.HasPrefix(clean, "../"):
		return "", fmt.Errorf("%s is not a file in the workspace", prompt.Line(given))
	case strings.HasSuffix(given, "/"), strings.Contains(given, "*"):
		return "", fmt.Errorf("%s is not one file, and claims are by the file; name each in a call of its own", prompt.Line(given))
	}
	return clean, nil
}

func (d *decision) claimFile(r *Role, args claimArgs) (string, error) {
	file, err := deskPath(args.Path)
	if err = errors.Join(err, checkText("intent", args.Intent, true)); err != nil {
		return "", err
	}
	queue := d.Desk.Queue(file)
	place := slices.IndexFunc(queue, func(c desk.Claim) bool { return c.Role == r.ID })
	if place < 0 {
		if len(d.Desk.Of(r.ID)) >= maxClaims {
			return "", fmt.Errorf("you have %d claims, which is the limit; hand over those that you are done with", maxClaims)
		}
		for _, c := range queue {
			if d.waitsFor(d.Role(c.Role), r) {
				return "", errors.New(prompt.Note("claim_cycle", prompt.Facts{"Path": file, "Role": c.Role, "Wanted": d.wantedFrom(r)}))
			}
		}
		place = len(queue)
		claimed := &fileClaimed{Path: file, Intent: prompt.Line(args.Intent)}
		if place > 0 {
			claimed.Holder = queue[0].Role
		}
		if d.emit(r, claimed); place == 1 {
			holder := d.Role(claimed.Holder)
			text := prompt.Note("file_wanted", prompt.Facts{"Path": file, "Role": r.ID, "Intent": claimed.Intent})
			d.sendNote(holder, &noteSent{Text: text, Quiet: true, Urgent: holder.Phase == Working})
		}
	}
	return prompt.Note("claimed", prompt.Facts{"Path": file, "Ahead": queue[:place]}), nil
}

// wantedFrom returns the files that r holds and others wait for.
func (s *State) wantedFrom(r *Role) []string {
	var files []string
	for _, c := range s.Desk.Of(r.ID) {
		if queue := s.Desk.Queue(c.Path); len(queue) > 1 && queue[0].Role == r.ID {
			files = append(files, prompt.Line(c.Path))
		}
	}
	return files
}

type handoverArgs struct {
	Path string `json:"path"`
	Note string `json:"note"`
}

func (d *decision) handoverFile(r *Role, args handoverArgs) (string, error) {
	file, err := deskPath(args.Path)
	if err = errors.Join(err, checkText("note", args.Note, false)); err != nil {
		return "", err
	}
	queue := d.Desk.Queue(file)
	place := slices.IndexFunc(queue, func(c desk.Claim) bool { return c.Role == r.ID })
	if place < 0 {
		return "", fmt.Errorf("you have not claimed %s; my_files lists your claims", prompt.Line(file))
	}
	d.giveUpClaims(r, queue[place:place+1], prompt.Clip(args.Note, maxTranscribed))
	return prompt.Note("handed_over", prompt.Facts{"Path": file, "Held": place == 0, "Next": queue[1:]}), nil
}

func (d *decision) myFiles(r *Role, _ struct{}) (string, error) {
	var queues [][]desk.Claim
	for _, c := range d.Desk.Of(r.ID) {
		queues = append(queues, d.Desk.Queue(c.Path))
	}
	return prompt.Note("my_files", prompt.Facts{"Role": r.ID, "Queues": queues}), nil
}

func (d *decision) waitForFiles(call toolCall, _ struct{}) (string, error) {
	switch r := call.role; {
	case !d.queuedForFiles(r):
		return d.myFiles(r, struct{}{})
	case r.openWait(filesWait) != nil:
		return prompt.Note("later", prompt.Facts{"For": filesWait}), nil
	}
	return d.await(call, filesWait, filesWait)
}

func (s *State) queuedForFiles(r *Role) bool { return len(s.Desk.Ahead(r.ID)) > 0 }

// tendClaims gives up the claims of an agent that is done with them, or is gone.
func (d *decision) tendClaims(r *Role) {
	claims := d.Desk.Of(r.ID)
	if len(claims) > 0 && r.Phase != GivenUp && (!r.resting() || d.expects(r)) {
		claims = slices.DeleteFunc(claims, func(c desk.Claim) bool {
			return c.Generation == r.Generation && (c.Task == "" || c.Task == r.Task)
		})
	}
	d.giveUpClaims(r, claims, "")
	var needed []string
	for _, c := range claims {
		if c.Task == r.Task && (r.Task != "" || r.Turn != nil) {
			needed = append(needed, prompt.Line(c.Path))
		}
	}
	if len(needed) > 0 {
		d.sendNote(r, &noteSent{Text: prompt.Note("claims_lapsed", prompt.Facts{"Paths": needed}), Quiet: true})
	}
	if r.openWait(filesWait) != nil && !d.queuedForFiles(r) {
		d.answer(r, filesWait, Answer{Text: prompt.Note("no_files_awaited", nil), Quiet: true})
	}
}

// giveUpClaims tells each role that comes to hold files, once for all of them.
func (d *decision) giveUpClaims(r *Role, claims []desk.Claim, note string) {
	var heirs []*Role
	got := map[*Role][]desk.Claim{}
	for _, c := range claims {
		released := &fileReleased{Path: c.Path, Note: note}
		if queue := d.Desk.Queue(c.Path); queue[0].Role == r.ID && len(queue) > 1 {
			heir := d.Role(queue[1].Role)
			if released.To = heir.ID; got[heir] == nil {
				heirs = append(heirs, heir)
			}
			got[heir] = append(got[heir], c)
		}
		d.emit(r, released)
	}
	for _, heir := range heirs {
		facts := prompt.Facts{"From": r.ID, "Files": got[heir], "Note": note, "More": d.queuedForFiles(heir)}
		d.touch(heir)
		d.answer(heir, filesWait, Answer{Text: prompt.Note("files_yours", facts)})
	}
}

// heldByAnother returns why r may not write these files, or nothing.
func (s *State) heldByAnother(r *Role, files []string) string {
	for _, file := range files {
		if c, held := s.Desk.InTheWay(s.root(r).ID, file); held {
			return prompt.Note("file_held", prompt.Facts{"Claim": c, "Desk": r.Child == nil && r.has(setDesk)})
		}
	}
	return ""
}

type fileClaimed struct {
	Path   string `json:"path"`
	Intent string `json:"intent"`
	// Holder is set if the role has to wait for it.
	Holder string `json:"holder,omitempty"`
}

func (e *fileClaimed) apply(s *State, r *Role) {
	s.Desk = append(s.Desk, desk.Claim{Path: e.Path, Role: r.ID, Intent: e.Intent, Task: r.Task, Generation: r.Generation})
}

type fileReleased struct {
	Path string `json:"path"`
	// To holds it now, if this role did and another was waiting.
	To   string `json:"to,omitempty"`
	Note string `json:"note,omitempty"`
}

func (e *fileReleased) apply(s *State, r *Role) { s.Desk.Remove(r.ID, e.Path) }
