"""Tells PostgreSQL's planner about rows that came all at once.

By itself it looks again only a minute later, and only if a tenth of a table has changed. Until then
it takes a new study to have one row, and a page that needs a moment can take minutes.
"""

import logging

from django.db import DatabaseError, connection

MANY_ROWS = 500

# The second view has this connection's own rows, which reach the first a little later.
_CHANGED_TABLES = """
    SELECT relid::regclass::text
    FROM pg_stat_user_tables AS told JOIN pg_stat_xact_user_tables AS untold USING (relid)
    WHERE told.n_mod_since_analyze + untold.n_tup_ins > %s AND pg_table_is_visible(relid)
"""


def refresh_query_plans() -> None:
    if connection.vendor != "postgresql" or connection.in_atomic_block:
        return
    try:
        with connection.cursor() as cursor:
            cursor.execute(_CHANGED_TABLES, [MANY_ROWS])
            if tables := [name for (name,) in cursor.fetchall()]:
                cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")
    except DatabaseError:  # the rows are stored all the same
        logging.getLogger(__name__).exception("The planner's statistics were not refreshed")
