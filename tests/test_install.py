"""LiteGF installed outside the checkout. Both tests fetch its dependencies with pip."""

import os
import shutil
import sys

import pytest

from tests.programs import ROOT, copy_sources, run
from tests.small_soc import SMALL_SOC

pytestmark = pytest.mark.long


@pytest.fixture
def snapshot(tmp_path):
    return copy_sources(tmp_path / "source")


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The `bin` of a new virtual environment."""
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def install_and_compute(scripts, requirement, snapshot):
    pip = [scripts / "pip", "install", "--no-compile", "--constraint", ROOT / "constraints.txt"]
    run(scripts / "pip", "uninstall", "--yes", "litegf")
    run(*pip, requirement)
    shutil.rmtree(snapshot)
    inactive = {**os.environ, "PATH": os.defpath}
    command = [scripts / "litegf", "sim", *SMALL_SOC, "--timeout", "600", "-c", "gf mul 11b 57 83"]
    assert run(*command, cwd=snapshot.parent, env=inactive).startswith("result: c1\n")


def test_from_a_wheel(scripts, snapshot, tmp_path):
    run(scripts / "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, snapshot)
    (wheel,) = tmp_path.glob("litegf-*.whl")
    install_and_compute(scripts, wheel, snapshot)


def test_from_a_git_url(scripts, snapshot):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*identity, "commit", "--message", "Snapshot"]):
        run("git", *step, cwd=snapshot)
    install_and_compute(scripts, f"git+{snapshot.as_uri()}", snapshot)
