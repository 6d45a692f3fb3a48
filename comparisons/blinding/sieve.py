"""Answers "is this in the text?" for hundreds of needles at little more than the cost of one."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

RUN = 4
BITS = 16


class Sieve:
    """Notes which runs of four letters occur, so that most needles are ruled out unsearched."""

    def __init__(self, text: str) -> None:
        self.text = text
        seen = np.zeros(1 << BITS, np.uint8)
        seen[_hashes(text)] = 1
        self._seen = seen.tobytes()

    def __contains__(self, needle: str) -> bool:
        for run in _runs(needle):
            if not self._seen[run]:
                return False
        return needle in self.text


def _hashes(text: str) -> NDArray[np.uint32]:
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    hashes = np.zeros(max(0, len(codes) - RUN + 1), np.uint32)
    for offset in range(RUN):
        hashes = (hashes + codes[offset : offset + len(hashes)]) * np.uint32(2654435761)
    return hashes >> np.uint32(32 - BITS)


@lru_cache(maxsize=8192)
def _runs(needle: str) -> tuple[int, ...]:
    return tuple(_hashes(needle).tolist())
