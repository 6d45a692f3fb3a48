"""A throwaway installation, driven through its command line and HTTP on loopback."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Installation:
    def __init__(self, folder: Path) -> None:
        self.folder, self.command = folder, [sys.executable, "-m", "evalsite"]
        self.environment = {**os.environ, "BLINDBENCH_DATA_DIR": str(folder), "DATABASE_URL": ""}

    def start(self, *arguments: object) -> "subprocess.Popen[str]":
        command = [*self.command, *map(str, arguments)]
        return subprocess.Popen(
            command,
            env=self.environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def run(self, *arguments: object) -> str:
        with self.start(*arguments) as process:
            output = process.communicate()[0]
        assert process.returncode == 0, arguments
        return output


@contextmanager
def served() -> Iterator[Installation]:
    with tempfile.TemporaryDirectory() as folder:
        site = Installation(Path(folder))
        with site.start("serve", "--port", 0) as server:
            try:
                assert server.stdout
                server.stdout.readline()  # it is listening
                yield site
            finally:
                server.terminate()
