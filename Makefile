PYTHON ?= python3
BIN := .venv/bin
BENCHMARKS := coding tables conversion browser crowd faults features bootstrap coverage scale outputs cutting editor archive

.PHONY: run test test-scaled lint bench

run: .venv/installed
	$(BIN)/affectbench serve --demo $(ARGS)

test: .venv/installed-test
	$(BIN)/pytest -n auto $(ARGS)

test-scaled: .venv/installed-test
	$(BIN)/python -m tests.scaled -n auto $(ARGS)

bench: .venv/installed-test
	for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m benchmarks $$name $(ARGS) || exit; done

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

# uv installs in a fraction of pip's time.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit("Affectbench needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --python $(BIN)/python --editable .
	@touch $@

.venv/installed-%: requirements.txt pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable '.[$*]'
	@touch $@
