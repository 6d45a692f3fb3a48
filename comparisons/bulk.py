"""Inserts many rows. It makes no model objects, which takes `bulk_create` most of its time."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

AT_ONCE = 500
_AS_THEY_ARE = ("CharField", "TextField", "BooleanField", "IntegerField", "AutoField")


def insert_rows(
    model: type[models.Model],
    names: Sequence[str],
    rows: Iterable[Sequence[Any]],
    using: str = DEFAULT_DB_ALIAS,
) -> None:
    """Each row has a value for each named field. No default is filled in."""
    connection, rows = connections[using], iter(rows)
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    kinds = [field.target_field if field.is_relation else field for field in fields]
    converted = [
        (index, kind.get_db_prep_save)
        for index, kind in enumerate(kinds)
        if not kind.get_internal_type().endswith(_AS_THEY_ARE)
    ]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(field.column) for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({marks})"
    with connection.cursor() as cursor:
        while some := [list(row) for row in islice(rows, AT_ONCE)]:
            for index, convert in converted:
                for row in some:
                    row[index] = convert(row[index], connection)
            cursor.executemany(statement, some)
