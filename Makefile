# A thin front for CMake. Each target installs the Debian packages that it needs.

PRESET ?= release
SAMESTEP = build/$(PRESET)/samestep
BUILD_PACKAGES = g++ cmake ninja-build nlohmann-json3-dev libfmt-dev libxxhash-dev libxsimd-dev libcli11-dev doctest-dev

PYTHON ?= python3
VENV = build/venv

.PHONY: sweep test test-slow build configure configure-python lint install-check clean

# Compares the two traversals on the built-in town. ARGS go to `samestep sweep`.
sweep: build
	$(SAMESTEP) sweep $(ARGS)

# `make test PRESET=debug` runs the C++ tests under AddressSanitizer and UndefinedBehaviorSanitizer.
# The Python tests run on the release build only. PYTEST_ARGS go to pytest.
test: $(if $(filter release,$(PRESET)),configure-python,configure)
	cmake --build --preset $(PRESET)
	ctest --preset $(PRESET) --parallel 2 --verbose
ifeq ($(PRESET),release)
	$(VENV)/bin/pytest -m 'not slow' $(PYTEST_ARGS)
endif

# The notebooks, and sweeps on a local Dask cluster.
test-slow: configure-python
	cmake --build --preset release --target samestep_python
	$(VENV)/bin/pytest -m slow $(PYTEST_ARGS)

# Installs the Python package in four ways, each into a clean environment outside the checkout, and sweeps with it.
install-check: $(VENV)/ready
	@scripts/need $(BUILD_PACKAGES) git ccache
	$(VENV)/bin/python scripts/check_installs.py

build: configure
	cmake --build --preset $(PRESET) --target samestep

configure:
	@scripts/need $(BUILD_PACKAGES)
	@cmake --preset $(PRESET) --log-level=WARNING $(CMAKE_ARGS)

configure-python: $(VENV)/ready
	@scripts/need $(BUILD_PACKAGES)
	@cmake --preset release --log-level=WARNING -DSAMESTEP_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/$(VENV)/bin/python" $(CMAKE_ARGS)

$(VENV)/ready: python/requirements.txt
	@$(PYTHON) -c 'import ensurepip, os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null \
	  || scripts/need python3 python3-venv python3-dev
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --no-compile --requirement $<
	@touch $@

lint: configure-python
	@scripts/need git python3 clang-format-19 clang-tidy-19
	git ls-files -z '*.py' '*.pyi' '*.ipynb' | xargs -0 $(VENV)/bin/ruff check
	git ls-files -z '*.py' '*.pyi' '*.ipynb' | xargs -0 $(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy python/samestep $(wildcard scripts/*.py mutants/*.py fuzz/*.py)
	scripts/lint

# docs/power.md describes the next three. ARGS go to mutants/hunt.py.
.PHONY: mutants mutants-sample coverage
mutants: configure
	@scripts/need python3
	python3 -m mutants.plant build/$(PRESET)/mutants/planted
	cmake --build --preset $(PRESET) --target hunt
	python3 -m mutants.hunt build/$(PRESET)/mutants/hunt $(ARGS)

mutants-sample:
	$(MAKE) mutants ARGS=--sample

coverage: configure
	@scripts/need python3
	cmake --build --preset $(PRESET) --target cover
	python3 -m mutants.coverage build/$(PRESET)

# Fuzzes each reader for ten minutes, so it is not in CI. ARGS go to fuzz/run.py: ARGS='package --seconds 60'.
.PHONY: fuzz
fuzz:
	@scripts/need $(BUILD_PACKAGES) python3 clang-19 libclang-rt-19-dev llvm-19
	@cmake --preset fuzz --log-level=WARNING $(CMAKE_ARGS)
	cmake --build --preset fuzz --target fuzzer
	python3 fuzz/run.py build/fuzz/fuzz/fuzzer $(ARGS)

# Builds and sweeps every example candidate. It installs cargo, and the .NET SDK if micromamba is there.
.PHONY: examples examples-at-hand report-check
examples: configure
	cmake --build --preset $(PRESET) --target samestep c_plugin
	ctest --preset $(PRESET) --tests-regex '^c_plugin$$' --output-on-failure
	scripts/sweep_examples $(SAMESTEP) --install

# The Rust and C# examples, each only if its toolchain is there already.
examples-at-hand: build
	scripts/sweep_examples $(SAMESTEP)

# Loads report pages in headless Chromium, and leaves screenshots in build/report-check.
report-check: build
	@scripts/need python3 chromium fonts-dejavu-core
	python3 scripts/check_report.py $(SAMESTEP) build/report-check

# Six more builds of the whole program, so it is not in CI. ARGS choose among them, as in ARGS=windows.
.PHONY: determinism
determinism: build
	scripts/determinism $(ARGS)

clean:
	rm -rf build
