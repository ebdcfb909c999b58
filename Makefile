# Needs only Python 3.11 or later. Everything is installed into .venv.
PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint clean

# friends.rm has a false claim, so status 1 is the right outcome.
demo: .venv/has-product
	@echo '$$ relmodel check specs/friends.rm'
	@$(BIN)/relmodel check specs/friends.rm; test $$? -eq 1

test: .venv/has-test
	$(BIN)/python -m pytest -q -n auto

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

clean:
	rm -rf .venv build dist *.egg-info .*_cache

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e '.[$*]'
	@touch $@
