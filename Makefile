# A thin front for CMake. Each target installs the Debian packages that it needs.

PRESET ?= release
SAMESTEP = build/$(PRESET)/samestep
BUILD_PACKAGES = g++ cmake ninja-build nlohmann-json3-dev libfmt-dev libxxhash-dev libcli11-dev doctest-dev

.PHONY: sweep test build configure lint clean

# Compares the two traversals on the built-in town. ARGS go to `samestep sweep`.
sweep: build
	$(SAMESTEP) sweep $(ARGS)

# `make test PRESET=debug` runs the C++ tests under AddressSanitizer and UndefinedBehaviorSanitizer.
test: configure
	cmake --build --preset $(PRESET)
	ctest --preset $(PRESET) --parallel 2 --verbose

build: configure
	cmake --build --preset $(PRESET) --target samestep

configure:
	@scripts/need $(BUILD_PACKAGES)
	@cmake --preset $(PRESET) --log-level=WARNING $(CMAKE_ARGS)

lint: configure
	@scripts/need git python3 clang-format-19 clang-tidy-19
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

clean:
	rm -rf build
