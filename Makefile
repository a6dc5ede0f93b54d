# Needs only Python 3.11+ and make. Everything is installed into $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

# Many containers set this, and each process that the tests start would then compile the package's Python again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: workbench demo notebooks reference test lint suite test-slow bounds generic-cpu stock-numba slow-tests

# The quickstart, with its report and charts in results/quickstart.
demo: $(VENV)/has-package
	$(BIN)/tembo-sim run experiments/quickstart.yaml --restart --no-report
	$(BIN)/tembo-sim report results/quickstart --charts --full

# Edit and play Tembo in a browser.
workbench: $(VENV)/has-package
	$(BIN)/tembo-sim workbench

# Runs the notebooks, and stores them with their output.
notebooks: $(VENV)/has-tools
	$(BIN)/python notebooks/execute.py

# Writes the pages of docs/reference that come from the code.
reference: $(VENV)/has-package
	$(BIN)/python docs/reference/generate.py

# Run this after every change.
test: $(VENV)/has-tools
	$(MAKE) --no-print-directory --jobs 2 lint suite

lint: $(VENV)/has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

suite: $(VENV)/has-tools
	$(BIN)/pytest --quiet --numprocesses 2 --dist loadfile --no-loadscope-reorder -m "not slow"

# The long passes. Most of their time goes on compiling everything again with other settings.
test-slow: $(VENV)/has-tools
	$(MAKE) --no-print-directory --jobs 2 stock-numba slow-tests bounds generic-cpu

# Compiled code does not otherwise notice an index past the end of an array.
bounds: $(VENV)/has-tools
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest --quiet -m bounds

# The same games must come out on a CPU with none of this one's extensions.
generic-cpu: $(VENV)/has-tools
	NUMBA_CPU_NAME=generic $(BIN)/pytest --quiet -m digest

# And without our extension of numba, which is only a speed-up. The learner would take minutes more to compile.
stock-numba: $(VENV)/has-tools
	TEMBO_SIM_JIT=stock $(BIN)/pytest --quiet -m digest -k "not learned"

# Fresh installs, a run that is killed again and again, and each benchmark at a tiny size.
slow-tests: $(VENV)/has-tools
	$(BIN)/pytest --quiet -m slow

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/has-package: pyproject.toml $(VENV)/pyvenv.cfg
	$(INSTALL) .
	touch $@

$(VENV)/has-tools: pyproject.toml $(VENV)/pyvenv.cfg
	$(INSTALL) ".[dev]"
	touch $@ $(VENV)/has-package
