# Every target sets up .venv first. Pass ARGS="..." to add arguments.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.runnable
DEV := $(VENV)/.installed
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable
TIME ?= 8h
STORE ?= .phasediff/campaign

.PHONY: bytecode compare test gate bootstrap fuzz bench lint wheel clean

# The bundled compilers over the corpus, on all six phases.
compare: bytecode
	$(BIN)/pytest -n auto -m phasediff --ignore tests $(ARGS)

# The corpus and phasediff's own tests.
test: $(DEV) bytecode
	$(BIN)/pytest -n auto $(ARGS)

gate: $(READY)
	$(if $(PHASE),,$(error name a phase, as in: make gate PHASE=lex))
	$(BIN)/phasediff check --phase $(PHASE) $(ARGS)

bootstrap: $(READY)
	$(BIN)/phasediff bootstrap $(ARGS)

fuzz: $(READY)
	$(BIN)/phasediff fuzz --time $(TIME) --store $(STORE) $(ARGS)

# Needs PHASEDIFF_MTC and PHASEDIFF_MTC_HEAD: see docs/reference/figures.md.
bench: $(DEV) bytecode
	$(BIN)/python benchmarks/speed.py $(ARGS)
	$(BIN)/python benchmarks/native.py
	$(BIN)/python benchmarks/dumps.py

lint: $(DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

wheel: $(DEV)
	$(BIN)/python -m build --wheel

# Under PYTHONDONTWRITEBYTECODE, each of the many processes would compile the source again.
bytecode: $(READY)
	$(BIN)/python -m compileall -q harness oracles

clean:
	rm -rf build dist $(VENV) .mypy_cache .pytest_cache .ruff_cache

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(PIP) .
	touch $@

$(DEV): $(READY)
	$(PIP) ".[dev]"
	touch $@
