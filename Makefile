export PATH := $(HOME)/.cargo/bin:$(PATH)
CARGO ?= cargo
DEBUG = target/debug/privet
RELEASE = target/release/privet
# Examples without tests are only linted.
TESTED = --locked --workspace --bins --tests

.PHONY: run build deb extension test lint test-peers test-shared fuzz bench fit eval eval-legibility

run: build
	$(RELEASE)

build:
	scripts/install-tools build
	$(CARGO) build --release --locked

# The tests run the real encoder, and the type check needs the API's types.
$(DEBUG): FORCE
	scripts/install-tools test
	$(CARGO) build $(TESTED)
	mkdir -p ui/api
	$(DEBUG) api-types > ui/api/generated.ts
	$(DEBUG) --data-dir target/setup encoder

lint: $(DEBUG)
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets --all-features -- -D warnings
	$(CARGO) tree --locked --no-default-features --prefix none | { ! grep -i webkit; }
	npm run --silent check
	scripts/licences > /dev/null

# Many tests wait for another process, so more run at once than there are cores.
test: lint
	$(CARGO) test $(TESTED) -- --test-threads=$$(($$(getconf _NPROCESSORS_ONLN) + 2))
	npm run --silent test

# Large downloads: OpenSearch, and the multilingual encoder.
test-peers: $(DEBUG)
	scripts/install-peers
	mkdir -p target/setup-multilingual && echo 'encoder = "multilingual"' > target/setup-multilingual/config.toml
	$(DEBUG) --data-dir target/setup-multilingual encoder
	$(CARGO) test $(TESTED) -- --ignored peer

# Needs captured pages and replies, in the folder that PRIVET_SHARED names.
test-shared: $(DEBUG)
	$(CARGO) test $(TESTED) -- --ignored shared

# Refits the ranking and prints its figures. DATA names the folder that docs/ranking.md describes.
fit:
	$(CARGO) run --quiet --release --locked -p privet-personalize --example ranking $(DATA) crates/personalize/data --multilingual

# Rewrites the manual's plots. AMBIENT names the folder of that collection; without it only the generalizers are measured.
eval:
	$(CARGO) run --quiet --release --locked -p privet-personalize --example evaluation docs/plots $(AMBIENT)

# Its last line is JSON.
eval-legibility:
	@$(CARGO) run --quiet --locked -p privet-personalize --example legibility

deb: build
	packaging/build-deb

extension:
	scripts/install-tools test
	packaging/extension/build

# Takes DATA, and PEER_URL or PEER_COMMAND: see docs/speed.md.
bench: build
	scripts/install-tools bench
	$(RELEASE) --data-dir target/setup encoder
	for bench in app import proxy legibility; do PRIVET_BIN=$(abspath $(RELEASE)) npx tsx bench/$$bench.ts || exit; done
	$(CARGO) run --quiet --release --locked -p privet-classify --example speed
	$(CARGO) run --quiet --release --locked -p privet-personalize --example recommend_speed

# Needs cargo-fuzz. A finding goes into the tests of the parser that it broke.
fuzz:
	for target in query page import; do \
		RUSTC_BOOTSTRAP=1 $(CARGO) fuzz run --sanitizer none --features targets,libfuzzer-sys/link_libfuzzer $$target \
			-- -max_total_time=60 -timeout=10 || exit; \
	done

FORCE:
