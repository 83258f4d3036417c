// Package proc runs child processes so that none outlives its use.
//
// Each child runs under a keeper: this program, re-executed. The keeper starts
// the child, follows everything that descends from it (the tree), and ends the
// tree when the host says so, when the child exits, or when its pipe to the
// host closes, which the kernel sees to even if the host is killed. A tree is
// cut off from the host's terminal, so Ctrl-C reaches the host alone.
//
// How a keeper knows its tree depends on the system:
//
//   - On Linux it is a subreaper, so every orphan becomes its child and the
//     tree is gone exactly when it has no children.
//   - On Windows the tree is a Job Object that no member may leave.
//   - On macOS it follows forks, its session, and a mark in the environment.
//     A process escapes only if it sheds its session, its environment and its
//     parent before the keeper has looked.
//
// Work that a child hands to a service (a container engine, a running tmux
// server) is no descendant of it, and is not ended.
package proc
