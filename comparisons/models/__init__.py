"""The blind data. Nothing here says, or leads to, which system wrote an answer."""

from comparisons.models.answers import Answer, Task
from comparisons.models.queue import Comparison, Exclusion, Guess, Rater, Seat, Vote
from comparisons.models.study import Round, Study

__all__ = [
    "Answer",
    "Comparison",
    "Exclusion",
    "Guess",
    "Rater",
    "Round",
    "Seat",
    "Study",
    "Task",
    "Vote",
]
