package admit

// working reports whether a lease in scope is on its way to an end. One whose
// role waits in the queue, say for a command that it runs, is not.
func (q *queue) working(scope func(*claim) bool) bool {
	return q.any(func(c *claim) bool {
		return scope(c) && (c.starting(q.now) || c.state == busy && !q.any(func(w *claim) bool {
			return w.state == waiting && w.account == c.account && w.Role == c.Role
		}))
	})
}

// stalled reports whether no lease in scope will give memory back.
func (q *queue) stalled(scope func(*claim) bool) bool {
	return !q.working(scope) && !q.any(func(c *claim) bool { return scope(c) && (c.spare(q.now) || c.leaving(q.now)) })
}

// breakStall admits one waiter out of turn, where waiting would be for ever: past
// one that its pool's limit holds up, or into the reserve. It reports whether it
// did. Nobody starves by it, since those passed had nothing to wait for.
func (q *queue) breakStall(line []*claim) bool {
	if len(line) == 0 {
		return false
	}
	books := q.books()
	everywhere := q.stalled(func(*claim) bool { return true })
	stalled := make(map[*account]bool) // and held up by its own limit, unless everything is
	contested := false                 // someone ahead waits for shared memory
	for _, c := range line {
		room := books.room(c.account)
		if _, known := stalled[c.account]; !known {
			stalled[c.account] = everywhere || room.short(c.need).own > 0 && q.stalled(c.account.owns)
		}
		if everywhere {
			room = room.withReserve()
		}
		switch short := room.short(c.need); {
		case !stalled[c.account]:
			contested = contested || short.own <= 0 && short.shared > 0
		case !short.any() && !contested && !q.mustStagger(c):
			q.grant(c)
			return true
		case short.own > 0 || short.any() && everywhere:
			c.reason, c.stuck = room.reason(c.need)+", and no agent can finish or park to make room", true
		}
	}
	return false
}
