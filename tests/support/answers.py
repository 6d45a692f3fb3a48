"""Made-up answers. This needs no Django."""

import json

SYSTEMS = ("Quorvane", "Brieflark", "Juristrel")


def answer_rows(tasks=2, systems=SYSTEMS):
    """Each system's answers hold its number, so a scripted rater can have a steady taste."""
    return [
        {
            "task_id": f"t{task}",
            "question": f"Is claim {task} in time?",
            "system": system,
            "answer": f"The period is {number} years for claim {task}.",
        }
        for task in range(1, tasks + 1)
        for number, system in enumerate(systems, start=1)
    ]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
