.PHONY: plugins

# Rebuilds the committed module of built-in runners.
plugins:
	go run ./plugins/builtin/rebuild
