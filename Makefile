# `make` installs what is missing and builds build/drip. docs/install.md and docs/architecture.md list the other targets.
MAKEFLAGS += --no-print-directory
PREFIX ?= /usr/local
ENGINES ?= all
JOBS ?= $(shell nproc)
PYTHON := .deps/python/bin/python
CONFIGURE := cmake -S . --log-level=WARNING
C_FILES = $(shell find src tests -name '*.[ch]')
export DUCKDB := $(CURDIR)/.deps/engines/bin/duckdb

.PHONY: all demo test test-engines lint bench install wheel sanitized test-tools clean

all:
	@scripts/setup build
	@test -f build/CMakeCache.txt || $(CONFIGURE) -B build -DCMAKE_BUILD_TYPE=Release
	@cmake --build build --parallel $(JOBS)

demo: all
	@examples/bookshop/demo build/drip

test-tools:
	@scripts/setup test

sanitized: all test-tools
	@test -f build/asan/CMakeCache.txt || $(CONFIGURE) -B build/asan -DCMAKE_BUILD_TYPE=Debug -DDRIP_SANITIZE=address,undefined
	@cmake --build build/asan --parallel $(JOBS) --target drip unit_tests
	@test -f build/tsan/CMakeCache.txt || $(CONFIGURE) -B build/tsan -DCMAKE_BUILD_TYPE=Debug -DDRIP_SANITIZE=thread
	@cmake --build build/tsan --parallel $(JOBS) --target drip

test: all sanitized
	ctest --test-dir build/asan --parallel $(JOBS) --output-on-failure
	$(PYTHON) tests/run_cases.py -j $(JOBS) build/drip tests/cases
	$(PYTHON) tests/run_cases.py -j $(JOBS) build/asan/drip tests/cases
	DRIP_TSAN=build/tsan/drip $(PYTHON) -m pytest -q -n $(JOBS) tests/integration

test-engines: all test-tools
	$(PYTHON) -m pytest -q -rs -n $(JOBS) --dist loadgroup tests/engines --engines=$(ENGINES)

lint: all test-tools
	@scripts/setup lint
	scripts/check_layers.py src
	@clang-format --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P $(JOBS) -n 8 clang-tidy -p build --quiet --extra-arg=-fno-caret-diagnostics
	$(PYTHON) -m ruff check
	$(PYTHON) -m ruff format --check
	$(PYTHON) -m mypy

bench: all test-tools
	@scripts/setup time
	$(PYTHON) -m bench $(BENCH)
	$(if $(BENCH),,$(PYTHON) -m bench.soak && $(PYTHON) -m bench.federation)

# CMake reads DESTDIR itself.
install: all
	cmake --install build --prefix $(PREFIX)

wheel: all test-tools
	$(PYTHON) -m pip wheel --quiet --wheel-dir dist .

clean:
	rm -rf build dist
