"""Putting Markdown's marks around words, as both the readers and the blinding do."""

import re

INSERTED_MARKS = ("<ins>", "</ins>")
DELETED_MARKS = ("~~", "~~")


def wrapped(text: str, before: str, after: str) -> str:
    """Line by line, with the spaces at its edges left outside the marks."""
    return re.sub(r"\S(?:.*\S)?", lambda words: before + words[0] + after, text) if before else text
