import json
from pathlib import Path

CLAUSE = "The claim is barred after {} years, unless the debt was acknowledged in writing. "


def made_up_answers(path: Path, tasks: int, systems: int, clauses: int = 12) -> Path:
    """Twelve clauses make about 4 KB. No two answers to a task are the same."""
    rows = (
        {
            "question": f"Is claim {task} in time?",
            "system": f"Product {system}",
            "answer": "\n\n".join(
                f"{n + 1}. " + CLAUSE.format(task + system) * 4 for n in range(clauses)
            ),
        }
        for task in range(tasks)
        for system in range(systems)
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
