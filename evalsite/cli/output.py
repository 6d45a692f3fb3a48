"""Results go to stdout or `--output`; everything else goes to stderr."""

import sys
from collections.abc import Iterable
from pathlib import Path

from comparisons.errors import Refusal


def write(lines: Iterable[str], output: Path | None) -> None:
    if output is None:
        sys.stdout.writelines(lines)
        sys.stdout.flush()
        return
    try:
        with output.open("w", encoding="utf-8", newline="") as file:
            file.writelines(lines)
    except OSError as error:
        raise Refusal(f"{output}: the file cannot be written ({error.strerror}).") from None


def warn(message: str) -> None:
    print(f"Warning: {message}", file=sys.stderr)


def show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\rBlinding: {done} of {total}", end="\n" if done == total else "", file=sys.stderr)
