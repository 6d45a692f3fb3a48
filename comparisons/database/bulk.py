"""Writes many rows. It makes no model objects, which takes `bulk_create` most of its time."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

AT_ONCE = 900
MAX_VALUES = 999  # in one statement, which any SQLite takes
_AS_THEY_ARE = ("CharField", "TextField", "BooleanField", "IntegerField", "AutoField")


def update_rows(rows: models.QuerySet[Any], ids: Sequence[Any], **values: Any) -> None:
    """The same values in each. `bulk_update` would write a case for every row."""
    for start in range(0, len(ids), AT_ONCE):
        rows.filter(pk__in=ids[start : start + AT_ONCE]).update(**values)


def delete_rows(model: type[models.Model], name: str, ids: Sequence[int]) -> None:
    """Those with one of these ids in that field. Nothing cascades: the database refuses instead."""
    connection = connections[DEFAULT_DB_ALIAS]
    quote = connection.ops.quote_name
    field: Any = model._meta.get_field(name)
    statement = f"DELETE FROM {quote(model._meta.db_table)} WHERE {quote(field.column)} IN "
    with connection.cursor() as cursor:
        for start in range(0, len(ids), AT_ONCE):
            some = ids[start : start + AT_ONCE]
            cursor.execute(statement + f"({', '.join(['%s'] * len(some))})", some)


def insert_rows(
    model: type[models.Model],
    names: Sequence[str],
    rows: Iterable[Sequence[Any]],
    using: str = DEFAULT_DB_ALIAS,
) -> None:
    """Each row has a value for each named field. No default is filled in."""
    connection = connections[using]
    rows = iter(rows)
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    kinds = [field.target_field if field.is_relation else field for field in fields]
    converted = [
        (index, kind.get_db_prep_save)
        for index, kind in enumerate(kinds)
        if not kind.get_internal_type().endswith(_AS_THEY_ARE)
    ]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(field.column) for field in fields)
    marks = f"({', '.join(['%s'] * len(fields))})"
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES "
    with connection.cursor() as cursor:
        while some := [list(row) for row in islice(rows, MAX_VALUES // len(fields))]:
            for index, convert in converted:
                above = stored = None  # a date or an empty list is mostly the same all the way down
                for row in some:
                    # Equal is not enough: in JSON, 1 and true must stay apart.
                    if not (row[index] is above or row[index] == above == []):
                        above = row[index]
                        stored = None if above is None else convert(above, connection)
                    row[index] = stored
            cursor.execute(statement + ", ".join([marks] * len(some)), [*chain(*some)])
