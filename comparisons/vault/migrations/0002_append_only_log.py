"""The audit log can only grow. A study's entries go only once one says that it was deleted.

SQLite drops a table's triggers when Django rebuilds it, so a migration that alters `LogEntry` must
run `guard` again.
"""

from typing import Any

from django.db import migrations

REFUSAL = "The audit log is append-only."
IS_KEPT = """OLD.action <> 'deleted' AND NOT EXISTS (
    SELECT 1 FROM vault_logentry WHERE action = 'deleted' AND study_id = OLD.study_id
)"""
STATEMENTS = {
    "sqlite": [
        f"""CREATE TRIGGER IF NOT EXISTS log_unchanged BEFORE UPDATE ON vault_logentry
        BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END""",
        f"""CREATE TRIGGER IF NOT EXISTS log_kept BEFORE DELETE ON vault_logentry WHEN {IS_KEPT}
        BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END""",
    ],
    "postgresql": [
        f"""CREATE OR REPLACE FUNCTION guard_log() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF TG_OP = 'UPDATE' OR ({IS_KEPT}) THEN
                RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}';
            END IF;
            RETURN OLD;
        END $$""",
        """CREATE OR REPLACE TRIGGER log_kept BEFORE UPDATE OR DELETE ON vault_logentry
        FOR EACH ROW EXECUTE FUNCTION guard_log()""",
    ],
}


def guard(apps: Any, editor: Any) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement, params=None)


class Migration(migrations.Migration):
    dependencies = [("vault", "0001_initial")]
    operations = [migrations.RunPython(guard, migrations.RunPython.noop)]
