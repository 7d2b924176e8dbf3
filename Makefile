export PATH := $(CURDIR)/.tools/env/bin:$(CURDIR)/.tools/bin:$(PATH)
# An explicit shell makes make look programs up on the PATH above.
SHELL := /usr/bin/env bash
MODULE := github.com/tallyport/tallyport
PACKAGES := ./... ./test/...
VERSION ?= $(shell git describe --tags --match 'v*' --always --dirty 2>/dev/null || echo unknown)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
PREFIX ?= $(shell [ -w /usr/local/lib ] && echo /usr/local || echo "$$HOME/.local")
FUZZTIME ?= 15s

.PHONY: build setup dist install demo test test-short fuzz chaos bench bench-full generate lint test-tools lint-tools

build:
	go build -o bin/tallyport ./cmd/tallyport

setup:
	@scripts/setup.sh

dist:
	@scripts/release.sh dist '$(VERSION)' $(PLATFORMS)

install:
	@scripts/release.sh install '$(VERSION)' '$(PREFIX)'

fuzz:
	@scripts/fuzz.sh '$(FUZZTIME)' '$(FUZZ)'

test-tools:
	@scripts/setup.sh test

demo: setup build
	@bin/tallyport demo

# A package's tests start no server unless they link pkg/devstack.
test-short: setup
	go test -vet=off $$(go list -test -f '{{.ImportPath}} {{.Deps}}' ./... | awk '!/pkg\/devstack/ && sub(/\.test$$/, "", $$1) { print $$1 }')
	go test -vet=off ./test/blackbox -run '^TestSmoke$$'

# Half of a first run is compiling, and inlining is nearly half of that. So only the code that the
# tests spend their time in keeps it. Of the patterns that match a package, the last one counts.
INLINED := std google.golang.org/... golang.org/x/text/... github.com/jackc/... github.com/xuri/... $(MODULE)/cmd/tallyport/internal/table
QUICK_BUILD := '-toolexec=env GOGC=400' -ldflags=-w '-gcflags=all=-l -dwarf=false' $(INLINED:%=-gcflags=%=-dwarf=false)

# The tests, the servers they start and the linters share one build, so each package compiles once.
# The forest has no goroutines, and the race detector makes it far slower.
test lint: export GOFLAGS := $(shell go env GOFLAGS) -race $(QUICK_BUILD) -gcflags=$(MODULE)/pkg/forest=-race=false
test: export GORACE := halt_on_error=1 atexit_sleep_ms=0
test: test-tools
	go test -vet=off -parallel 4 -timeout 60m $$(go list $(PACKAGES) | grep -v /test/chaos)
	go test -vet=off -timeout 30m ./test/chaos # alone, since it fills the machine

bench: setup
	go run ./test/bench

bench-full: setup
	go run ./test/bench --full
	go test ./services/reconciliation/internal/anomaly -run '^$$' -bench . -benchtime 1x

chaos: setup
	go run ./test/chaos $(ARGS)

generate: lint-tools
	buf format --write proto
	buf generate
	GOWORK=off GOBIN=$(CURDIR)/.tools/bin go install github.com/sqlc-dev/sqlc/cmd/sqlc@v1.31.1
	go run ./test/tools/sqlgen generate
	scripts/reference.sh docs/reference

# A cache shared between checkouts replays findings with the paths of another, where exclusions fail.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
lint: lint-tools
	GOWORK=off go build ./...
	GOWORK=off go mod tidy -diff
	go run ./test/tools/sqlgen check
	go vet $(PACKAGES)
	golangci-lint run $(PACKAGES)
	go tool workflowcheck ./services/...
	buf lint
	buf format --diff --exit-code proto
	rm -rf .tools/generated && buf generate --output .tools/generated
	@diff -r .tools/generated/pkg/api pkg/api || { echo "pkg/api is stale: run make generate"; exit 1; }
	scripts/reference.sh .tools/generated/reference
	@diff -r .tools/generated/reference docs/reference || { echo "docs/reference is stale: run make generate"; exit 1; }
	scripts/breaking.sh

lint-tools:
	@scripts/setup.sh lint
	go run ./test/tools/thirdparty .tools/proto
