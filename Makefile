# The tools are pinned in web/package.json and tools/lint.mod, and installed on first use.
BUF := web/node_modules/.bin/buf
LINT := go tool -modfile=tools/lint.mod golangci-lint

# The folders that have npm packages, and the files that npm writes on installing them.
NODE_DIRS := $(patsubst %/package.json,%,$(wildcard web/package.json test/*/package.json))
NODE_PACKAGES := $(NODE_DIRS:%=%/node_modules/.package-lock.json)

.PHONY: programs help build test lint format generate page stored fresh image failover chaos chaos-unfenced bench

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build ./matchd
	go build -trimpath -o matchd ./cmd/matchd

# -count=1, as Go's cache would repeat a pass from before Redis was installed. Vet is part of lint.
test: programs $(NODE_PACKAGES) ## Install what the tests lack, then run them all
	go test -race -count=1 -vet=off ./...
	@sh scripts/test-32-bit.sh
	@for dir in $(NODE_DIRS); do (set -x; npm --prefix $$dir test) || exit; done

# Real processes behind deploy/'s proxy: see docs/failure-testing.md. Each process's log stays in _artifacts/.
FAULTS := go test ./test/faults -count=1 -v -artifacts -outputdir $(CURDIR) -timeout 0
SEED ?= 0
CHAOS_FOR ?= 10m

failover: programs ## Measure a kill -9 and a rolling restart, with 100 live rooms
	$(FAULTS) -run '^TestFailover' -rooms 100

chaos: programs ## Kill and freeze nodes and restart Redis for 10 minutes, then audit every result
	$(FAULTS) -run '^TestChaos$$' -chaos $(CHAOS_FOR) -seed $(SEED)

chaos-unfenced: programs ## Check that the chaos run fails a build with the fencing taken out
	$(FAULTS) -run '^TestChaosFailsWithoutFencing$$' -unfenced -seed $(SEED)

STUDIES ?= peers

bench: programs ## Measure the server beside its peers, and draw the README's chart; see docs/performance.md
	go run ./bench -chart docs/pictures/cost.svg $(BENCH_FLAGS) $(STUDIES)

programs:
	@sh scripts/install-test-programs.sh

%/node_modules/.package-lock.json: %/package-lock.json
	@echo "Installing the npm packages of $*"
	npm --prefix $* ci --ignore-scripts --loglevel=error

lint: $(NODE_PACKAGES) ## Check the Go, the TypeScript, the schemas and the alert rules, formatting included
	$(LINT) run ./...
	$(BUF) lint
	@for era in test/stored/*/; do (set -ex; $(BUF) breaking proto --against $${era}api.binpb.gz; \
		$(BUF) breaking internal/records/proto --against $${era}records.binpb.gz) || exit; done
	$(BUF) format --diff --exit-code
	npm --prefix web run lint
	@sh scripts/check-alerts.sh

format: $(NODE_PACKAGES) ## Format the Go, the TypeScript and the schemas
	$(LINT) fmt
	$(BUF) format --write
	npm --prefix web run format

generate: $(NODE_PACKAGES) ## Generate Go and TypeScript from the schemas
	$(BUF) generate
	$(BUF) generate --template web/buf.gen.yaml

page: $(NODE_PACKAGES) ## Build the page into web/dist, which is committed
	npm --prefix web run build

stored: programs $(NODE_PACKAGES) ## Add a fixture of every stored format, as this tree writes it, to test/stored
	@sh scripts/add-stored-era.sh $(BUF)

fresh: $(NODE_PACKAGES) ## Check that go.mod is tidy and generated code and the page are current
	go mod tidy -diff
	@sh scripts/check-generated.sh $(BUF)
	@sh scripts/check-page.sh

image: ## Build the container image
	docker build --tag matchd .
