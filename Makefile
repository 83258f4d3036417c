.DEFAULT_GOAL := test
.PHONY: dist test-dist crashtest test test-race vet lint simulate fuzz plugins test-real test-real-contract test-real-rest test-real-race record test-browser promises bench soak bench-browser bench-cluster check-web pictures

# Needs only Go and git. ARGS adds flags, such as -race.
test:
	go test -timeout 20m $(ARGS) ./...

# The race detector, on the concurrent packages that are quick to build and run with it.
CONCURRENT = admit duty engine gateway notify proc session store toolclient toolserver
test-race:
	CGO_ENABLED=1 go test -race -timeout 20m $(ARGS) $(addprefix ./runtime/internal/,$(CONCURRENT))

vet:
	go vet -tags real,browser,dist,bench ./...
	go run ./runtime/internal/crosscheck darwin windows
	GOOS=wasip1 GOARCH=wasm go vet ./plugins/builtin/module

lint:
	golangci-lint run

# Drives the core through many random runs, and prints the seed of one that fails.
SEEDS = 100000
simulate:
	go test -count=1 -timeout 0 -v ./runtime/internal/org -run Simulated -seeds $(SEEDS)

# Runs each fuzz target for FUZZTIME. FUZZ narrows them, by a pattern for the file or
# the name. An input that fails is saved in testdata/fuzz, where "go test" repeats it.
FUZZ = .
FUZZTIME = 30s
fuzz:
	@targets=$$(grep -rHo --include='*_test.go' '^func Fuzz[[:alnum:]]*' . | sed 's/func //' | grep -E '$(FUZZ)' | sort); \
	[ -n "$$targets" ] || { echo 'no fuzz target matches $(FUZZ)' >&2; exit 1; }; \
	for target in $$targets; do \
		echo "$$target"; \
		go test "$${target%/*}" -run '^$$' -fuzz "^$${target#*:}$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x $(ARGS) || failed="$$failed $$target"; \
	done; \
	[ -z "$$failed" ] || { echo "failed:$$failed" >&2; exit 1; }

# Rebuilds the committed module of built-in runners, and the copy of the SDK that new plugins get.
plugins:
	go run ./plugins/builtin/rebuild
	go test -count=1 ./cmd/agentrt/internal/scaffold -update

# Writes the fixtures that internal/promise/testdata/NAME lacks. The command's tests come
# last, because they open a store that the core's have written.
promises:
	@[ -d internal/promise/testdata/$(or $(NAME),?) ] || { echo 'NAME must be a folder in internal/promise/testdata' >&2; exit 1; }
	go test -count=1 -p 1 -run TestPromised $$(grep -rl --include='*_test.go' '^func TestPromised' . | sed 's|/[^/]*$$||' | sort -ru) -release $(NAME)
	$(REAL) ./runtime/internal/crashtest -run TestRealPromised -release $(NAME)

# These install the pinned CLIs and test against them. RUNNERS=claude,codex picks
# runners, CASE=turn one case of the contract suite, and ARGS adds flags.
REAL = AGENTRT_RUNNERS=$(RUNNERS) go test -tags real -count=1 -timeout 3h -p 1 -v
CONTRACT = $(REAL) ./runtime/internal/contract -run '^TestContract$$//^($(or $(CASE),.*))$$' $(ARGS)

test-real: test-real-contract $(if $(CASE),,test-real-rest)

test-real-contract:
	$(CONTRACT)

test-real-rest:
	$(REAL) -run '^TestReal' $(sort $(dir $(shell find ./runtime -name '*real_test.go')))

# A host and a worker that are built with the race detector. RACED=Worker takes in more tests.
RACED = SubAgentWorksOnItsRolesWorker
test-real-race:
	CGO_ENABLED=1 $(REAL) -race ./runtime/internal/crashtest -run '^TestReal.*($(RACED))' $(ARGS)

# Records the contract suite afresh, for plain "go test" to replay.
record:
	$(CONTRACT) -record

# Sends the real binary KILLS SIGKILLs. SEED=0 picks a seed, and prints it.
KILLS = 500
SEED = 0

crashtest:
	go test -count=1 -timeout 2h -v ./runtime/internal/crashtest -run '^TestKills' -kills $(KILLS) -seed $(SEED)

# These drive the dashboard in Chromium, which must be on PATH.
BROWSER_TEST = go test -tags browser -count=1 ./runtime/internal/dashboard/browsertest

test-browser:
	$(BROWSER_TEST) $(ARGS)

bench-browser:
	$(BROWSER_TEST) -run '^$$' -bench . -benchtime 10x -timeout 30m $(ARGS)

# Prints the table of docs/performance.md. BENCH='Start|Idle' narrows it.
BENCH = .
MEASURE = go test -C runtime/internal/bench -tags bench -timeout 0
bench:
	$(MEASURE) -run '$(BENCH)' $(ARGS)

# Keeps an org at work for SOAK, and fails if the host's memory, goroutines or open files grow.
SOAK = 30m
soak:
	$(MEASURE) -run Soak -soak $(SOAK) $(ARGS)

# Measures workers, with the real binary and nats-server on this machine. BENCH narrows it.
bench-cluster:
	go test -tags real -run '^$$' -bench '$(BENCH)' $(ARGS) ./runtime/internal/cluster

# Checks the types of the dashboard's JavaScript. It needs npm, and installs into the user's cache.
TYPESCRIPT = 7.1.2
TYPESCRIPT_DIR = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/agentrt-test/typescript-$(TYPESCRIPT)
TSC = $(TYPESCRIPT_DIR)/node_modules/.bin/tsc

$(TSC):
	npm install --no-audit --no-fund --ignore-scripts --prefix $(TYPESCRIPT_DIR) typescript@$(TYPESCRIPT)

check-web: $(TSC)
	$(TSC) --checkJs --strict --project runtime/internal/dashboard

# Takes the README's pictures afresh, from scripted runs.
pictures:
	go test -count=1 ./cmd/agentrt -run 'TestCommands/watch_team$$' -pictures $(CURDIR)/docs/pictures
	$(BROWSER_TEST) -run AtAGlance -pictures $(CURDIR)/docs/pictures

# Builds the archives and packages into dist/. TARGETS=linux_arm64,darwin_arm64 picks
# systems, and ARGS adds flags. Without a goreleaser on PATH it needs micromamba.
GORELEASER_VERSION = 2.11.2
GORELEASER_DIR = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/agentrt-test/goreleaser-$(GORELEASER_VERSION)
GORELEASER := $(or $(shell command -v goreleaser),$(GORELEASER_DIR)/bin/goreleaser)
ONLY = -e '$(if $(TARGETS),s/targets: .*/targets: [$(TARGETS)]/)'
# The tag, or something that sorts after it, such as 1.2.0+3.gabc1234.
DESCRIBED = git describe --tags --match 'v[0-9]*' --dirty=+dirty 2>/dev/null || echo v0.0.0-$$(git rev-list --count HEAD)-g$$(git describe --always --dirty=+dirty)
VERSION = $(shell ($(DESCRIBED)) | sed -E 's/^v//; s/-([0-9]+)-g/+\1.g/; s/(\+.*)\+/\1./')
RELEASE = VERSION=$(VERSION) SOURCE_DATE_EPOCH=$$(git log -1 --format=%ct) $(GORELEASER) release --snapshot --clean --timeout 3h --config -

$(GORELEASER_DIR)/bin/goreleaser:
	micromamba create --yes --quiet --prefix $(GORELEASER_DIR) --override-channels -c conda-forge goreleaser=$(GORELEASER_VERSION)

dist: $(GORELEASER)
	sed $(ONLY) .goreleaser.yaml | $(RELEASE) $(ARGS)

# Packages for this machine alone, installs in three ways, and runs the demo. Without
# -trimpath it reuses what other builds have compiled. It needs Linux and dpkg.
test-dist: TARGETS = linux_$(shell go env GOARCH)
test-dist: export GOGC = 400
test-dist: $(GORELEASER)
	go mod download
	(sed $(ONLY) -e /-trimpath/d .goreleaser.yaml; echo "dist: build/test") | $(RELEASE)
	go test -tags dist -count=1 -timeout 1h $(ARGS) ./cmd/agentrt/internal/packaging -dist $(CURDIR)/build/test
