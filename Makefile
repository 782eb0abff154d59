# The tools are pinned in tools/*.mod, and Go builds each on first use.
BUF := go tool -modfile=tools/buf.mod buf
LINT := go tool -modfile=tools/lint.mod golangci-lint

.PHONY: help build test lint format generate fresh image

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-9s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build ./matchd
	go build -trimpath -o matchd ./cmd/matchd

# -count=1, as Go's cache would repeat a pass from before Redis was installed.
test: ## Install what the tests lack, then run them all
	@sh scripts/install-test-programs.sh
	go test -race -count=1 ./...
	@sh scripts/test-32-bit.sh

lint: ## Check the Go code and the schemas, formatting included
	$(LINT) run ./...
	$(BUF) lint
	$(BUF) format --diff --exit-code

format: ## Format the Go code and the schemas
	$(LINT) fmt
	$(BUF) format --write

generate: ## Generate Go from the schemas
	$(BUF) generate

fresh: ## Check that go.mod is tidy and generated code is current
	go mod tidy -diff
	@sh scripts/check-generated.sh $(BUF) generate

image: ## Build the container image
	docker build --tag matchd .
