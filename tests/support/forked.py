"""Runs a command in a process of its own, forked from one that has already imported the libraries.

Importing takes longer than most commands do. Servers, and the installed package, start as usual.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
PROCESSES = multiprocessing.get_context("forkserver" if CAN_FORK else "spawn")
# Nothing here may read the settings, which differ from one site to the next.
PROCESSES.set_forkserver_preload(
    [
        *("choix", "psycopg", "bs4", "django.db.migrations.executor", "django.http"),
        *("evalsite.cli", "evalsite.cli.files", __name__),
    ]
)


def run_forked(*commands, env, cwd, timeout):
    """Each is a list of arguments. The first that fails ends the process."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("stdout", "stderr")]
        process = PROCESSES.Process(target=_run, args=(commands, env, cwd, outputs))
        process.start()
        process.join(timeout)
        if process.is_alive():
            process.kill()
            raise subprocess.TimeoutExpired(commands, timeout)
        texts = (path.read_text("utf-8") for path in outputs)
        return subprocess.CompletedProcess(commands, process.exitcode, *texts)


def _run(commands, env, cwd, outputs):
    from django.db import connections

    from evalsite.cli import main

    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    try:
        for arguments in commands:
            sys.argv = ["blindbench", *arguments]
            main()
    finally:
        if "settings" in vars(connections):
            connections.close_all()  # as Python does when it ends, and a fork doesn't
