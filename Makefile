# Each target sets up whatever it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)
export PYTHONPATH := $(CURDIR)/src

.PHONY: build example test quick lint format bench sanitize

build: $(VENV)/installed build/dev/build.ninja
	@cmake --build build/dev -- --quiet -k 0
	@cmake --install build/dev --prefix src >/dev/null

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --config-settings wheel.cmake=false --editable '.[dev]'
	touch $@

build/dev/build.ninja: | $(VENV)/installed
	cmake -S . -B build/dev -G Ninja -DCMAKE_BUILD_TYPE=Release -DANYWARP_WERROR=ON \
	  -DANYWARP_NOTE_PYTHON=ON "-DPython_EXECUTABLE=$(BIN)/python" --log-level=WARNING

example: build
	python -m anywarp run examples/nbody.cu

test: build
	pytest -n auto

quick: build
	pytest -n auto -m "not slow"

sanitize: build
	cd tests && python -m reliability.sanitize

lint: $(VENV)/installed
	ruff check .
	ruff format --check .
	mypy

format: $(VENV)/installed
	ruff format --quiet .
	ruff check --quiet --fix .
	find native bench examples -name '*.h' -o -name '*.hpp' -o -name '*.cpp' -o -name '*.cu' | xargs clang-format -i

bench: build
	python -m bench
