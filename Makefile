.PHONY: build run test lint bench docs clean

build:
	@scripts/build

run: build
	@bin/ccmux

test:
	go test -trimpath -count=1 -timeout 40m $(TESTFLAGS) ./...

lint:
	golangci-lint run ./...
	go vet ./...
	GOOS=darwin go vet ./...
	shellcheck ccmux.tmux scripts/* .ci/run

bench:
	go test -trimpath -run '^$$' -bench '$(or $(ONLY),.)' -benchtime 1x -timeout 60m ./e2e/bench

# Rewrites the pages that are generated from the code.
docs:
	go test -trimpath ./internal/config ./picker -run Manual -update

clean:
	rm -rf bin dist
