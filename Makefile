.PHONY: build run test lint bench soak demo pictures dist docs clean

build:
	@scripts/build

run: build
	@bin/ccmux

# Property tests draw the same cases each time, unless RAPID_SEED is given; 0 picks one at random.
test: export RAPID_SEED ?= 1
test:
	go test -trimpath -count=1 -timeout 40m $(TESTFLAGS) $(or $(PACKAGES),./...)

lint:
	golangci-lint run ./...
	go vet ./...
	GOOS=darwin go vet ./...
	shellcheck ccmux.tmux scripts/* .ci/run
	shellcheck -s sh -e SC2154 workflow/task/scripts/*

bench:
	go test -trimpath -run '^$$' -bench '$(or $(ONLY),.)' -benchtime 1x -timeout 60m ./e2e/bench

soak:
	go test -trimpath -run '^$$' -bench Soak -benchtime 1x -timeout 20m ./e2e/bench -soak 10m

demo:
	@go run -trimpath ./e2e/demo

# Rewrites the README's pictures from the demo.
pictures:
	go run -trimpath ./e2e/demo -pictures docs/pictures

dist:
	CCMUX_VERSION=$$(scripts/version) goreleaser release --snapshot --clean

# Rewrites the pages that are generated from the code.
docs:
	go test -trimpath ./cmd/ccmux ./internal/config ./picker -run Manual -update

clean:
	rm -rf bin dist
