"""The account of what was read, at the command line."""

import os
import shlex
from collections import Counter

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.account import Account
from evalsite.cli.output import warn


def refuse_if_undecided(account: Account) -> None:
    """Each open question, with the option that answers it."""
    topics = Counter(question.topic for question in account.questions.values())
    reasons = []
    for question in account.open_questions:
        key = question.topic if topics[question.topic] == 1 else question.key
        options = (
            f"  --choose {_for_the_shell(f'{key}={option}')}: {words}"
            for option, words in question.options.items()
        )
        reasons.append("\n".join([question.text, *options]))
    if reasons:
        raise Refusal(*reasons)


def warn_of_unread(account: Account) -> None:
    for line in account.unread_lines():
        warn(line)


def _for_the_shell(argument: str) -> str:
    """The command prompt of Windows takes single quotes as part of the word."""
    return f'"{argument}"' if os.name == "nt" else shlex.quote(argument)
