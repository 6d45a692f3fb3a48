"""The class and the other names of a product that known_products.toml lists."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from comparisons.engine.blinding.spellings import is_generic


class KnownProduct(NamedTuple):
    kind: str = ""  # empty unless it is sure
    aliases: tuple[str, ...] = ()


def known_product(name: str) -> KnownProduct:
    """By its whole name, or by how that starts: "Harvey (October)" is Harvey."""
    for kind in ("chatbot", "product"):
        for entry in _listed()[kind]:
            own = entry.get("aliases", [])
            spellings = sorted([*own, *entry.get("spellings", [])], key=len, reverse=True)
            if found := next(filter(None, (_starting(name, each) for each in spellings)), None):
                rest = name[found.end() :]
                aliases = tuple(each for each in own if each.casefold() != name.casefold())
                return KnownProduct(kind if _is_sure(kind, rest) else "", aliases)
    return KnownProduct()


def _starting(name: str, spelling: str) -> re.Match[str] | None:
    """However its words are parted or joined."""
    letters = re.findall(r"[^\W_]", spelling)
    return re.match(r"[ .+-]{0,2}".join(letters) + r"(?![^\W_])", name, re.IGNORECASE)


def _is_sure(kind: str, rest: str) -> bool:
    if kind == "chatbot":
        return set(re.findall(r"\w+", rest.casefold())) <= set(_listed()["free_words"].split())
    # "Harvey Goldstein" is somebody else. What follows a bracket or a comma is only a remark.
    return is_generic(re.split(r"[(,:]| [-–—] ", rest)[0])


@cache
def _listed() -> dict[str, Any]:
    path = files(__package__).joinpath("known_products.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))
