// Package crashtest kills, suspends and starves the real agentrt binary, and
// damages its store. It holds only tests, which need Linux.
//
// They judge by what a model server in the test process has seen, by the
// workspace and by the process table, and not by agentrt's word.
//
// Plain "go test" sends a few kills, and "make crashtest" 500. A failure prints
// its seed and keeps its folder. The seed fixes where each kill is aimed, but the
// scheduler has a say in what it hits.
package crashtest
