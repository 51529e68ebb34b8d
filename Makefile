# Each target sets up what it needs in .venv; only Python 3.14 or newer is assumed.
# The version in .python-version comes first, since h5py has no wheel for a newer one.
PYTHON ?= $(or $(shell command -v python$(shell cat .python-version)),python3)
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# An older release with a wheel beats a newer one that needs a compiler.
PIP_INSTALL := -m pip install --quiet --disable-pip-version-check --prefer-binary
# For development. Where a pinned version has no wheel, `make test PINS=` goes without.
PINS ?= -c constraints.txt
LOWEST := .venv-lowest
# Between them, these use every dependency.
LOWEST_TESTS := tests/io tests/analyses tests/api/test_enrich.py tests/engine/config/test_config.py \
	tests/catalogues/test_download.py tests/catalogues/test_bundled_catalogues.py \
	tests/engine/execute/test_batch_jobs.py tests/report/test_report.py

.PHONY: quickstart test test-slow test-lowest lint generated

quickstart: $(VENV)/installed
	$(BIN)/benchbench run configs/quickstart.yaml

test: $(VENV)/installed-dev
	$(BIN)/pytest -n auto -m "not slow"

test-slow: $(VENV)/installed-dev
	$(BIN)/pytest -n auto -m slow

test-lowest: $(LOWEST)/installed
	$(LOWEST)/bin/pytest -n auto -m "not slow" $(LOWEST_TESTS)
	$(LOWEST)/bin/pytest -m slow tests/engine/execute/test_dask.py

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# After a change to a built-in plugin's signature, declarations or docstring.
generated: $(VENV)/installed
	$(BIN)/python -m benchbench.plugins.description
	$(BIN)/python -m docs.generate reference

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python $(PIP_INSTALL) -e .
	touch $@

$(VENV)/installed-dev: pyproject.toml constraints.txt | $(VENV)/pyvenv.cfg
	$(BIN)/python $(PIP_INSTALL) $(PINS) -e ".[dev]"
	touch $@ $(VENV)/installed

# Each `name>=version` of pyproject.toml is pinned to that version.
$(LOWEST)/installed: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	grep -oE '"[][a-zA-Z0-9._-]+>=[0-9.]+' pyproject.toml | sed -E 's/"|\[.*\]//g; s/>=/==/' > $(LOWEST)/pins.txt
	$(LOWEST)/bin/python $(PIP_INSTALL) -c $(LOWEST)/pins.txt -e ".[test]"
	touch $@
