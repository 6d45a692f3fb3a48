"""Puts a prompt together: the instructions, and then the material, marked off as data."""

import hashlib
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from comparisons.engine.language import is_russian
from comparisons.judging.calls import Request
from comparisons.judging.endpoints import Endpoint
from comparisons.judging.forms import Schema, filled_in

LANGUAGES = ("en", "ru")
# The forms of reply, and the rule about data, are not among these: the readers depend on them.
EDITABLE = ("pair", "criterion", "scale", "statements", "support", "usefulness", "questions")
USUAL_TOKENS = 200


@cache
def stock_prompts() -> dict[str, str]:
    """By name and language, as in `pair_ru`."""
    data = tomllib.loads(files(__package__).joinpath("prompts.toml").read_text(encoding="utf-8"))
    return {f"{name}_{lang}": data[name][lang].strip() for name in data for lang in LANGUAGES}


def language_of(text: str) -> str:
    return "ru" if is_russian(text) else "en"


def marked_off(material: Mapping[str, str]) -> tuple[str, str]:
    """The mark, and the texts between their marks.

    The mark is a digest of the texts, so none of them can hold it and pretend to have ended.
    """
    texts = {label: text for label, text in material.items() if text}
    mark = hashlib.sha256(repr(texts).encode()).hexdigest()[:16]
    blocks = (f"<<<{label} {mark}\n{text}\n{label} {mark}>>>" for label, text in texts.items())
    return mark, "\n\n".join(blocks)


@dataclass(frozen=True)
class Asker:
    """A model, with the settings and the prompts under which it is asked."""

    endpoint: Endpoint
    temperature: float | None
    max_tokens: int
    prompts: Mapping[str, str]

    def request(
        self,
        name: str,
        language: str,
        material: Mapping[str, str],
        schema: Schema,
        check: Callable[[Any], Any] = lambda filled: filled,
        **more: Any,
    ) -> Request:
        prompts = stock_prompts() | dict(self.prompts)
        (mark, data) = marked_off(material)
        rule = prompts[f"data_{language}"].replace("{mark}", mark)
        told = "\n\n".join([prompts[f"{name}_{language}"], rule])
        return Request(
            self.endpoint,
            [
                {"role": "system", "content": told},
                # The form comes last, so that no answer has the last word.
                {"role": "user", "content": f"{data}\n\n{prompts[f'{name}_form_{language}']}"},
            ],
            temperature=self.temperature,
            max_tokens=self.max_tokens,
            schema=schema,
            read=lambda reply: check(filled_in(schema, reply)),
            usual_tokens=min(USUAL_TOKENS, self.max_tokens),
            **more,
        )
