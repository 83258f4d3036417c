package config

import "github.com/agentrt/agentrt/runtime/internal/tomlfile"

type (
	// A Place is a line of a file, named as the user named it.
	Place = tomlfile.Place
	// A Problem is one mistake: where it is, what is wrong, and what to do next.
	Problem = tomlfile.Problem
	// Problems is the mistakes in a file.
	Problems = tomlfile.Problems
)
