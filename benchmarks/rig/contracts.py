"""A made-up contract of any length, and redlines of it."""

import random

WORDS_A_PAGE = 450
_WORDS = """
the supplier customer shall may not within days of any notice under this agreement pay deliver
services charges written consent to by and or reasonable costs loss arising from breach such party
other term information confidential without prior in respect all goods order invoice law
provided that
"""


def contract(pages: int, seed: int = 0) -> list[str]:
    """Its paragraphs: numbered headings, each with eight clauses of 30 to 130 words."""
    chance = random.Random(seed)
    words = _WORDS.split()
    paragraphs = []
    count = 0
    section = 0
    while count < pages * WORDS_A_PAGE:
        section += 1
        paragraphs.append(f"## {section}. {' '.join(chance.sample(words, 3)).capitalize()}")
        for clause in range(1, 9):
            length = chance.randint(30, 130)
            count += length
            body = " ".join(chance.choices(words, k=length))
            paragraphs.append(f"{section}.{clause} The {body}.")
    return paragraphs


def redlined(paragraphs: list[str], changes: int, seed: int, is_tracked: bool = True) -> str:
    chance = random.Random(seed)
    revised = list(paragraphs)
    clauses = [at for at, paragraph in enumerate(paragraphs) if paragraph[0] != "#"]
    for at in chance.sample(clauses, changes):
        words = paragraphs[at].split()
        place = chance.randint(3, len(words) - 6)
        old = " ".join(words[place : place + 3])
        new = f"not more than {chance.randint(20, 90)} business weeks after demand"
        words[place : place + 3] = [f"~~{old}~~<ins>{new}</ins>" if is_tracked else new]
        revised[at] = " ".join(words)
    return "\n\n".join(revised)
