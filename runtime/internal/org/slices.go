package org

import "slices"

// without removes id from a queue, at no cost when it is first.
func without(queue []string, id string) []string {
	switch i := slices.Index(queue, id); i {
	case -1:
		return queue
	case 0:
		return queue[1:]
	default:
		return slices.Delete(queue, i, i+1)
	}
}

// find returns the first item that matches, or nil.
func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

func count[T any](items []T, match func(T) bool) (n int) {
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}
