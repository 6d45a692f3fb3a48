"""What any kind of run comes down to."""

from collections.abc import Callable
from dataclasses import dataclass

from comparisons.judging.calls import Unit
from comparisons.judging.endpoints import Endpoint


@dataclass
class Plan:
    """Of the work that is still to do. It is made afresh each time that a run starts or resumes."""

    endpoints: list[Endpoint]
    units: list[Unit]
    finish: Callable[[], None] = lambda: None  # whenever the run stops, and for whatever reason
