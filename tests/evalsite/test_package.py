import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.support.site import ROOT, Site
from tests.support.whole_job import run_whole_job


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_runs_the_same_job(tmp_path, program, source):
    copy = tmp_path / "source"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "dist"))
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", copy)
        (wanted,) = (tmp_path / "dist").glob("*.whl")
    else:
        git = [program("git"), "-c", "user.name=Test", "-c", "user.email=test@example.org"]
        for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
            run(*git, *arguments, cwd=copy)
        wanted = f"git+{copy.as_uri()}"

    # The new environment borrows this one's dependencies, so that the test needs no network.
    home = tmp_path / "installed"
    venv.create(home)
    paths = sysconfig.get_paths(vars={"base": home, "platbase": home})
    with open(f"{paths['purelib']}/borrowed.pth", "w") as file:  # noqa: PTH123
        file.write(sysconfig.get_path("purelib"))
    run(
        f"{paths['scripts']}/python",
        "-m",
        "pip",
        "install",
        "--no-index",
        "--no-build-isolation",
        wanted,
    )
    shutil.rmtree(copy)

    with Site(tmp_path, command=[f"{paths['scripts']}/blindbench"]) as site:
        run_whole_job(site)
        site.stop()
        assert len(site.serve("demo", links=3)) == 3
