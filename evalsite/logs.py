import logging
import re


class TokenFreeFormatter(logging.Formatter):
    """Whoever reads the log must not be able to follow a personal link from it."""

    def format(self, record: logging.LogRecord) -> str:
        return re.sub(r"/join/[\w-]+", "/join/…", super().format(record))
