"""The type of each table's rows. It checks an archive's lines, and is published in the archive as JSON Schema."""

from datetime import datetime
from functools import cache
from typing import Annotated, Any, Literal

import msgspec
from django.db import models
from django.db.backends.base.operations import BaseDatabaseOperations

from affectbench.transfer.shapes import Count
from affectbench.transfer.tables import TABLES, Table

EXACT_IN_JSON = 2**53


@cache
def row_type(table: Table) -> type[msgspec.Struct]:
    fields = [(field.name, table.shapes.get(field.name) or _type_of(field)) for field in table.fields]
    return msgspec.defstruct(table.name, [("id", Count), *fields], forbid_unknown_fields=True)


def json_schema() -> dict[str, Any]:
    _, definitions = msgspec.json.schema_components([row_type(table) for table in TABLES])
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", "$defs": definitions}


def _type_of(field: models.Field[Any, Any]) -> Any:
    """What fits the column in SQLite and in PostgreSQL."""
    kind: Any
    if field.is_relation:
        kind = Count
    elif field.choices:
        kind = Literal[tuple(value for value, _ in field.flatchoices)]
    elif isinstance(field, models.CharField | models.TextField):
        kind = Annotated[str, msgspec.Meta(max_length=field.max_length)]
    elif isinstance(field, models.IntegerField):
        least, greatest = BaseDatabaseOperations.integer_field_ranges[field.get_internal_type()]
        kind = Annotated[int, msgspec.Meta(ge=least, le=min(greatest, EXACT_IN_JSON))]
    else:
        moment = Annotated[datetime, msgspec.Meta(tz=True)]
        kind = {"FloatField": float, "BooleanField": bool, "DateTimeField": moment}[field.get_internal_type()]
    return kind | None if field.null else kind
