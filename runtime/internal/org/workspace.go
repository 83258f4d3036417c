package org

// A Checkout is where a run's work goes in worktree mode. In any other it is zero.
type Checkout struct {
	Branch string `json:"branch"`
	// Base is the commit at which the branch began, and Head the last that passed a check.
	Base string `json:"base"`
	Head string `json:"head"`
}

func (s *State) inWorktrees() bool { return s.Checkout.Branch != "" }

// Refresh has a role's session bring its tree up to date before it passes on the next
// prompt. Task is the one that the role works on, if any.
type Refresh struct{ Role, Task string }

// refresh leaves a tree alone while sub-agents work in it, or its work is being merged.
func (d *decision) refresh(r *Role) {
	t := d.Tasks.Get(r.Task)
	if d.inWorktrees() && r.Child == nil && len(r.Batches) == 0 && (t == nil || !t.Submitted) {
		d.effects = append(d.effects, Refresh{Role: r.ID, Task: r.Task})
	}
}

// Preparing says what a session does to its tree, or with no Step that it is ready.
type Preparing struct {
	Origin
	Step string
}

func (in Preparing) decide(d *decision) error {
	if r := d.agent(in.Origin); r != nil && r.Phase != Closing && r.Preparing != in.Step {
		d.emit(r, &workspacePreparing{Step: in.Step})
	}
	return nil
}

type workspacePreparing struct {
	Step string `json:"step,omitempty"`
}

func (e *workspacePreparing) apply(_ *State, r *Role) { r.Preparing = e.Step }

// WrapUp has the trees of a run put away, once it has an outcome and no session. It is
// asked for again if the run stops before the answer, which is a [WrappedUp].
type WrapUp struct{}

func (Refresh) effect() {}
func (WrapUp) effect()  {}

// WrappedUp is what a run in worktree mode leaves behind. Any other has only Files, which
// are its outputs if its goal is achieved.
type WrappedUp struct {
	// Files are those that the run's branch changed, and Stat sums up how.
	Files []string `json:"files"`
	Stat  string   `json:"stat,omitempty"`
	Kept  []Kept   `json:"kept,omitempty"`
	// Problem says what could not be put away.
	Problem string `json:"problem,omitempty"`
}

// Kept is work that was not merged. It is on a Branch, or still in the tree at Path.
type Kept struct {
	Role   string `json:"role"`
	Task   string `json:"task,omitempty"`
	Branch string `json:"branch,omitempty"`
	Path   string `json:"path,omitempty"`
}

func (in WrappedUp) decide(d *decision) error {
	if d.Wrapping && d.running() {
		d.end(*d.Stop, in)
	}
	return nil
}

type workspaceClosing struct{}

func (*workspaceClosing) apply(s *State, _ *Role) { s.Wrapping = true }
