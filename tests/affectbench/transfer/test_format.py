"""The format cannot drift unnoticed, and what was written once still opens."""

import json
from pathlib import Path

import pytest
from django.apps import apps
from django.db.models import JSONField
from jsonschema import Draft202012Validator

from affectbench.transfer.row_types import json_schema
from affectbench.transfer.tables import STAYS_BEHIND, TABLES
from tests.archives import imported, members_of, rows_of
from tests.stored_data import STORED
from tests.study_content import assert_holds, content_of

DECIDE = "Decide in affectbench/transfer/tables.py whether it travels in an archive."


def test_every_model_of_a_study_has_a_decision():
    configs = map(apps.get_app_config, ("annotation", "evaluation", "transfer"))
    models = {model._meta.label for config in configs for model in config.get_models(include_auto_created=True)}
    assert models == {table.model._meta.label for table in TABLES} | STAYS_BEHIND.keys(), DECIDE


def test_every_field_has_a_decision():
    for table in TABLES:
        fields = {field.name for field in table.model._meta.concrete_fields} - {"id", "study"}
        assert sorted(fields) == sorted([*table.travels.split(), *table.behind]), f"{table.name}: {DECIDE}"
        assert set(table.fields_of(JSONField)) <= table.shapes.keys()


def test_the_format_is_that_of_the_stored_archive():
    stored = json.loads(members_of()["schema.json"])
    assert json_schema() == stored, "The format has changed. Raise VERSION, and run python -m tests.stored_data."


def test_another_program_can_check_every_table_against_the_schema():
    members, manual = members_of(), (Path(__file__).parents[3] / "docs/archive.md").read_text("utf-8")
    for table in TABLES:
        validator = Draft202012Validator(json.loads(members["schema.json"]) | {"$ref": f"#/$defs/{table.name}"})
        rows = rows_of(members, table.name)
        assert rows, f"The simulated study has no {table.name}."
        assert all(map(validator.is_valid, rows))
        assert f"`{table.name}`" in manual


@pytest.mark.parametrize("archive", sorted(STORED.glob("study-*.zip")), ids=lambda path: path.name)
def test_a_stored_archive_opens_with_its_content(api, archive):
    expected = json.loads(archive.with_suffix(".json").read_text())
    assert_holds(content_of(imported(api, archive.read_bytes())), expected)
