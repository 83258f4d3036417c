package admit

// serves reports whether c is a waiting command that session cannot end its turn
// without.
func (c *claim) serves(session *claim) bool {
	return c.state == waiting && !c.Heavy && session.state == busy && session.Heavy &&
		c.account == session.account && c.Role == session.Role
}

// working reports whether a lease in scope is on its way to an end.
func (q *queue) working(scope func(*claim) bool) bool {
	return q.any(func(c *claim) bool {
		return scope(c) && (c.starting(q.now) || c.state == busy && !q.any(func(w *claim) bool { return w.serves(c) }))
	})
}

// stalled reports whether no lease in scope will give memory back.
func (q *queue) stalled(scope func(*claim) bool) bool {
	return !q.working(scope) && !q.any(func(c *claim) bool { return scope(c) && (c.spare(q.now) || c.leaving(q.now)) })
}

// squeeze shrinks the guess for a command to the room that a stall has left: no
// more will fit until its session is done, and that waits for the command.
func (q *queue) squeeze(c *claim, left int64) {
	if c.Guess && q.any(c.serves) {
		c.need = max(min(c.need, left), 0)
	}
}

// useReserve admits the first waiter that the reserve has room for, if nothing
// else can progress, and reports whether it did. Nobody starves by it, since
// those passed had nothing to wait for.
func (q *queue) useReserve(line []*claim) bool {
	if !q.stalled(anyone) {
		return false
	}
	books := q.books()
	for _, c := range line {
		room := books.room(c.account).withReserve()
		if q.squeeze(c, room.least()); c.need <= room.least() {
			q.grant(c)
			return true
		}
		c.strand(room)
	}
	return false
}

func (c *claim) strand(r room) {
	c.reason = r.reason(c.need) + ", and no agent can finish or park to make room"
}

func anyone(*claim) bool { return true }
