# Each target installs the tools that it needs. CAPSTAN_CACHE moves them, and Cargo's output, from ~/.cache/capstan.

PREFIX ?= $(HOME)/.local
WITH := scripts/with-tools
SOURCES := Cargo.toml Cargo.lock package-lock.json environment.yml scripts/build \
	$(shell find .cargo app crates frontend migrations public server style -not -path '*/tests/*')

.NOTPARALLEL:
.PHONY: demo run build test lint bench dist install tools browser

demo: build
	@$(WITH) --no-cargo dist/capstan-lab demo --console dist/capstan

run: build
	@dist/capstan serve

build: dist/capstan

dist/capstan: $(SOURCES) | tools
	@echo "==> Building the console"
	@$(WITH) scripts/build release dist

test: browser lint build
	@test -d "$${CAPSTAN_SHARED_DIR:-../shared}" || echo "==> No ../shared: tests over recordings and upstream files are skipped"
	$(WITH) cargo nextest run --locked --workspace --no-fail-fast
	$(WITH) --no-cargo playwright test

lint: tools
	$(WITH) cargo fmt --all --check
	$(WITH) cargo clippy --locked --workspace --all-targets -- --deny warnings
	$(WITH) cargo clippy --locked --package frontend --package app --target wasm32-unknown-unknown -- --deny warnings
	$(WITH) --no-cargo eslint --max-warnings 0 .
	$(WITH) --no-cargo tsc --noEmit

bench: browser build
	@$(WITH) --no-cargo dist/capstan-lab bench --console dist/capstan $(BENCH)

dist: build
	tar --create --gzip --file dist/capstan-linux-$$(uname -m).tar.gz LICENSE README.md docs --directory dist capstan

install: build
	install -D dist/capstan "$(DESTDIR)$(PREFIX)/bin/capstan"

tools:
	@scripts/install-tools

browser:
	@scripts/install-tools --browser
