PREFIX ?= $(HOME)/.local
# Only some shells expand the ~ of PREFIX=~/x.
BINDIR = $(if $(filter ~/%,$(PREFIX)),$(subst ~/,$(HOME)/,$(PREFIX)),$(PREFIX))/bin
# How long "make fuzz" runs each target.
FUZZTIME ?= 1m
# A regular expression that narrows "make e2e", "make bench" or "make fuzz" to the names it matches.
ONLY ?= .
GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: build demo install test lint e2e bench accuracy fuzz generate dist

# Stamping from Git would fail in a clone that another user owns.
build:
	CGO_ENABLED=0 go build -trimpath -buildvcs=false -o bin/ ./ov

demo: build
	@sh e2e/demo.sh bin/ov

install: build
	install -d "$(DESTDIR)$(BINDIR)"
	install -m 755 bin/ov "$(DESTDIR)$(BINDIR)/ov"
	@case ":$$PATH:" in *":$(BINDIR):"*) ;; *) echo "Add $(BINDIR) to your PATH." ;; esac

test:
	go test work

# golangci-lint takes neither "work" nor "./..." at the root of a workspace.
lint:
	go vet -tags e2e work
	GOOS=darwin go vet -tags e2e work
	GOOS=windows go vet work
	$(GOLANGCI_LINT) run $(patsubst %/go.mod,./%/...,$(wildcard */go.mod))

e2e:
	go test -tags e2e -count=1 -timeout 30m -run '$(value ONLY)' ./e2e

bench:
	go run ./e2e/bench -only '$(value ONLY)'

accuracy:
	go run ./e2e/accuracy

# Go fuzzes one target at a time, so list them all first.
fuzz:
	@targets=$$(go test -list '^Fuzz' work) || { echo "$$targets"; exit 1; }; \
	echo "$$targets" | awk '/^Fuzz/ { names[n++] = $$1 } /^ok/ { for (i = 0; i < n; i++) print $$2, names[i]; n = 0 }' | \
	grep -E -e '$(value ONLY)' | while read -r package target; do \
		echo "== $$package $$target"; \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 0 "$$package" || exit 1; \
	done

generate:
	go generate work

dist:
	go run ./ov/tools/release
