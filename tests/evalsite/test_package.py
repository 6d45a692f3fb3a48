import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.error import HTTPError

import pytest

from tests.support.site import ROOT, ScriptedRater, Site, answers_on
from tests.support.whole_job import run_whole_job


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def install(wanted, home):
    """It borrows this environment's dependencies, so that the test needs no network."""
    venv.create(home)
    paths = sysconfig.get_paths(vars={"base": home, "platbase": home})
    library = Path(paths["purelib"])
    scripts = Path(paths["scripts"])
    (library / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ("--no-index", "--no-build-isolation", "--no-compile")
    run(scripts / "python", "-m", "pip", "install", *options, wanted)
    files = {
        path.relative_to(library): path.read_bytes()
        for path in library.rglob("*")
        if path.is_file() and path.name not in ("RECORD", "direct_url.json")  # where it came from
    }
    return scripts / "blindbench", files


@pytest.mark.slow
def test_a_wheel_and_git_install_the_same_and_it_runs_outside_the_checkout(tmp_path, program):
    copy = tmp_path / "source"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "dist"))
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", copy)
    git = [program("git"), "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        run(*git, *arguments, cwd=copy)
    command, files = install(*(tmp_path / "dist").glob("*.whl"), tmp_path / "wheel")
    command_from_git, files_from_git = install(f"git+{copy.as_uri()}", tmp_path / "git")
    shutil.rmtree(copy)
    assert files == files_from_git
    assert "verify" in run(command_from_git, "--help", cwd=tmp_path)

    # Modules are compiled as they are first imported, and not again by each command.
    with Site(tmp_path, command=[command]) as site:
        site.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        run_whole_job(site)
        site.stop()
        check_that_the_demo_gives_ready_links_and_can_be_started_again(site)


def check_that_the_demo_gives_ready_links_and_can_be_started_again(site):
    for _ in range(2):
        _organiser, rater, _administrator = site.serve("demo", links=3)
        visitor = ScriptedRater(rater)
        assert len(answers_on(visitor.page)) == 2
        with pytest.raises(HTTPError) as error:
            visitor.open("/no-such-page/")
        assert b"DEBUG" not in error.value.read()
        site.stop()
    assert len(site.table("export", "demo", "answers")) == 56
