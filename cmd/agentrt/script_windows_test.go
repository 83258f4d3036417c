package main

var (
	scriptPatterns = []string{"testdata/*.txtar"}
	systemCommands map[string]scriptCommand
)
