# Needs only Python 3.11+ and make. Everything is installed into $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test lint suite bounds digest

# The quickstart, with its report and charts in results/quickstart.
demo: $(VENV)/has-package
	$(BIN)/tembo-sim run experiments/quickstart.yaml --restart --no-report
	$(BIN)/tembo-sim report results/quickstart --charts --full

test: lint suite
	$(MAKE) --no-print-directory --jobs 2 bounds digest

lint: $(VENV)/has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

suite: $(VENV)/has-tools
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile

# Compiled code does not otherwise notice an index past the end of an array.
bounds: $(VENV)/has-tools
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest --quiet -m bounds

# The same games must come out on a CPU with none of this one's extensions.
digest: $(VENV)/has-tools
	NUMBA_CPU_NAME=generic $(BIN)/pytest --quiet -m digest

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/has-package: pyproject.toml $(VENV)/pyvenv.cfg
	$(INSTALL) .
	touch $@

$(VENV)/has-tools: pyproject.toml $(VENV)/pyvenv.cfg
	$(INSTALL) ".[dev]"
	touch $@ $(VENV)/has-package
