"""The class and the other names of a product that known_products.toml lists."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple


class KnownProduct(NamedTuple):
    kind: str = ""  # empty unless it is sure
    aliases: tuple[str, ...] = ()


def known_product(name: str) -> KnownProduct:
    """By its whole name, or by how that starts: "Harvey (October)" is Harvey."""
    words = _words(name)
    for kind in ("chatbot", "product"):
        for entry in _listed()[kind]:
            own = entry.get("aliases", [])
            names = [*own, *entry.get("spellings", [])]
            starts = [start for start in map(_words, names) if words[: len(start)] == start]
            if not starts:
                continue
            rest = set(words[max(map(len, starts)) :])
            is_sure = kind == "product" or rest <= set(_listed()["free_words"].split())
            aliases = tuple(each for each in own if _words(each) != words)
            return KnownProduct(kind if is_sure else "", aliases)
    return KnownProduct()


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.casefold())


@cache
def _listed() -> dict[str, Any]:
    path = files(__package__).joinpath("known_products.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))
