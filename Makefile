.PHONY: plugins test-real record

# Rebuilds the committed module of built-in runners.
plugins:
	go run ./plugins/builtin/rebuild

# These install the pinned CLIs and test against them. RUNNERS=claude,codex picks
# runners, CASE=turn one case of the contract suite, and ARGS adds flags.
REAL = AGENTRT_RUNNERS=$(RUNNERS) go test -tags real -count=1 -timeout 3h -p 1 -v
CONTRACT = $(REAL) ./runtime/internal/contract -run '^TestContract$$//^($(or $(CASE),.*))$$' $(ARGS)

test-real:
	$(CONTRACT)
	$(if $(CASE),,$(REAL) -run '^TestReal' ./...)

# Records the contract suite afresh, for plain "go test" to replay.
record:
	$(CONTRACT) -record
