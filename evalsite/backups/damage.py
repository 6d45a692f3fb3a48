"""What to tell an administrator whose SQLite file is damaged."""

DAMAGED = (
    "The database file is damaged. Stop the site, move blindbench.sqlite3* out of the data folder, "
    "and run `blindbench restore` on the latest backup."
)


def damage_advice(error: BaseException | None) -> str:
    name = getattr(error, "sqlite_errorname", "")
    return DAMAGED if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")) else ""
