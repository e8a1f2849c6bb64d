PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip

# TORCH=cuda takes the default build of torch instead, which on Linux brings NVIDIA's libraries.
TORCH ?= cpu
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
TORCH_PIN := $(shell grep '^torch==' constraints.txt)

.PHONY: demo test test-slow verify lint installs moodle

demo: .venv/installed
	$(BIN)/loaderlab demo

test: .venv/installed
	$(BIN)/pytest --numprocesses 3 --dist loadfile -m "not slow"

test-slow: .venv/installed
	$(BIN)/pytest --numprocesses 3 --dist loadfile -m slow

verify: .venv/installed
	$(BIN)/loaderlab verify --seeds 1

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy reference  # apart, because ex21's distributed.py would hide Dask's package
	$(BIN)/lint-imports --no-cache

installs:
	tests/install/installs.sh

# Plays the round trips on a real Moodle, and records its replies. docs/sync.md says what it needs.
MOODLE_WORK ?= /tmp/loaderlab-moodle
moodle: .venv/installed
	MOODLE_CHECKOUT=$(or $(CHECKOUT),$(error Give CHECKOUT=the folder with Moodle's source)) \
	  MOODLE_WORK=$(MOODLE_WORK) $(BIN)/pytest tests/moodle

# The CPU build is sought where pip already looks, and then at PyTorch's own index.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
ifeq ($(TORCH),cpu)
	@$(PIP) freeze | grep -q '^$(TORCH_PIN)' \
	  || $(PIP) install --no-deps $(TORCH_PIN)+cpu 2> /dev/null \
	  || $(PIP) install --no-deps --index-url $(TORCH_INDEX) $(TORCH_PIN) \
	  || echo "No CPU build of torch was found. The default build follows, which on Linux is several GB."
endif
	$(PIP) install --constraint constraints.txt --editable '.[dev]'
	touch $@
