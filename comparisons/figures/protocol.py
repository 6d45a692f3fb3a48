"""A protocol as plain data: its digest, commitments and amendments. See docs/publishing.md."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

Protocol = dict[str, dict[str, Any]]  # by section and entry
Change = list[Any]  # a section, an entry, its old value and its new one; None where there is none

PARTICIPANTS, COMMITMENTS = "participants", "commitments"
WHY = ""  # the entry among the participants that says why they were chosen


def canonical(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def commitment(salt: str, value: object) -> str:
    """The salt keeps anyone from guessing a short text, such as "Yes", by trying hashes."""
    return hashlib.sha256((salt + canonical(value)).encode()).hexdigest()


def digest_of(protocol: Protocol) -> str:
    return commitment("", protocol)


def changes_between(old: Protocol, new: Protocol) -> list[Change]:
    return [
        [section, entry, was, now]
        for section in sorted(old.keys() | new.keys())
        for entry in sorted(old.get(section, {}).keys() | new.get(section, {}).keys())
        if (was := old.get(section, {}).get(entry)) != (now := new.get(section, {}).get(entry))
    ]


def amended(protocol: Protocol, changes: Iterable[Change]) -> Protocol:
    found = {section: dict(entries) for section, entries in protocol.items()}
    for section, entry, _was, now in changes:
        found.setdefault(section, {})[entry] = now
    return {name: {k: v for k, v in each.items() if v is not None} for name, each in found.items()}
