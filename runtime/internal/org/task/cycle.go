package task

import "slices"

// Cycle returns a cycle among nodes 0 to len(after)-1, with its first node
// repeated at the end, or nil if there is none. after[i] lists the nodes that i
// waits for.
func Cycle(after [][]int) []int {
	const onPath, cleared = 1, 2
	mark := make([]byte, len(after))
	var path []int
	var visit func(int) []int
	visit = func(node int) []int {
		switch mark[node] {
		case cleared:
			return nil
		case onPath:
			return append(path[slices.Index(path, node):], node)
		}
		mark[node], path = onPath, append(path, node)
		for _, next := range after[node] {
			if cycle := visit(next); cycle != nil {
				return cycle
			}
		}
		mark[node], path = cleared, path[:len(path)-1]
		return nil
	}
	for node := range after {
		if cycle := visit(node); cycle != nil {
			return cycle
		}
	}
	return nil
}
