"""Whichever LiteX a user has: pip keeps it, the cache knows it, and `doctor` speaks of it."""

import os
import re
import runpy
import shutil
import sys
import time

import pytest
from packaging.requirements import Requirement

from litegf.soc.build import cache, litex_versions, tools
from tests.programs import ROOT, environment, run


@pytest.fixture
def declared(monkeypatch):
    """The arguments that setup.py gives to `setup`."""
    declared = {}
    stand_in = type(sys)("setuptools")
    stand_in.setup, stand_in.find_packages = declared.update, list
    monkeypatch.setitem(sys.modules, "setuptools", stand_in)
    monkeypatch.chdir(ROOT)
    runpy.run_path("setup.py")
    return declared


def test_a_plain_install_has_what_litex_sim_imports(declared):
    source = (cache.folder_of("litex") / "tools/litex_sim.py").read_text()
    imported = set(re.findall(r"(?m)^from (lite[a-z]+)", source))
    assert {"litex"} < imported <= set(declared["install_requires"])


def test_pip_has_no_reason_to_replace_a_litex_package_and_make_pins_each(declared):
    wanted = map(Requirement, [*declared["install_requires"], *declared["extras_require"]["test"]])
    theirs = [each for each in wanted if each.name.startswith(("lite", "migen", "pythondata"))]
    assert {"litex", "litex-boards", "migen"} < {each.name for each in theirs}
    assert not [each for each in theirs if each.specifier]
    pins = (ROOT / "constraints.txt").read_text()
    assert not [each for each in theirs if f"\n{each.name}==" not in pins]


def test_a_checkout_that_changes_under_one_version_number_gets_another_key(tmp_path):
    shutil.copytree(cache.folder_of("litex"), tmp_path / "litex")
    program = "from litegf.soc.build.cache import *; print(digest(python_sources()), end='')"

    def key():
        path = os.pathsep.join([str(tmp_path), *sys.path])
        return run(sys.executable, "-c", program, env={**environment(), "PYTHONPATH": path})

    assert key() == cache.digest(cache.python_sources())
    with (tmp_path / "litex/soc/software/libbase/uart.c").open("a") as source:
        source.write("\n")
    assert key() != cache.digest(cache.python_sources())


@pytest.mark.parametrize("number", [*litex_versions.TRIED, "2023.12", "2031.4"])
def test_an_untried_version_is_mentioned(monkeypatch, number):
    monkeypatch.setattr(litex_versions, "version", lambda name: number)
    said = litex_versions.describe()
    assert said.startswith(number) and ("untried" in said) == (number not in litex_versions.TRIED)


def test_the_manual_lists_the_tried_versions():
    page = (ROOT / "docs/use/litex-soc.md").read_text()
    assert [number for number in litex_versions.TRIED if number not in page] == []


@pytest.mark.parametrize(
    ("wanted", "held", "advice"),
    [("newlib/libc", "libc", "before 1.8.11"), ("libc", "newlib/libc", "1.8.11 or later")],
)
def test_a_picolibc_that_this_litex_cannot_use_is_named(
    monkeypatch, tmp_path, wanted, held, advice
):
    monkeypatch.setattr(litex_versions, "folder_of", lambda package: tmp_path)
    (tmp_path / "soc/software").mkdir(parents=True)
    (tmp_path / "soc/software/common.mak").write_text(f"-I$(PICOLIBC_DIRECTORY)/{wanted}/include")
    (tmp_path / "data" / held / "include").mkdir(parents=True)
    with pytest.raises(tools.BuildError, match=advice):
        litex_versions.check_picolibc()
    (tmp_path / "data" / wanted / "include").mkdir(parents=True)
    litex_versions.check_picolibc()


def test_no_other_process_takes_what_one_with_outdated_code_makes(monkeypatch):
    monkeypatch.setattr(cache, "IMPORTED_AT", time.time())
    shared = cache.digest(cache.python_sources())
    monkeypatch.setattr(cache, "IMPORTED_AT", time.time())
    assert cache.digest(cache.python_sources()) == shared
    monkeypatch.setattr(cache, "IMPORTED_AT", 0.0)  # every source was saved since
    assert cache.digest(cache.python_sources()) != shared
