"""Each core of the registry keeps the rules of its port and streams, whatever it is asked and
whenever it is reset. `builds.py` says what a core must give these proofs."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from litegf.gateware.registry import CORES
from tests.proofs.builds import RULES

FOLDER = Path(__file__).parent
FILES = {
    name: import_module(f"tests.proofs.cores.{name}")
    for name in CORES
    if (FOLDER / "cores" / f"{name}.py").exists()
}


def every(kind):
    return [
        pytest.param(case, id=f"{name}-{case.name}", marks=[pytest.mark.long] * case.long)
        for name, file in FILES.items()
        for case in getattr(file, kind)
    ]


@pytest.mark.parametrize("name", CORES)
def test_each_core_gives_the_proofs_all_that_they_need(name):
    assert name in FILES, f"write tests/proofs/cores/{name}.py"
    file = FILES[name]
    assert CORES[name]().wait_bound, f"give {name} a wait_bound"
    assert all(isinstance(build.core, CORES[name]) for build in file.BUILDS)
    apart = getattr(file, "PROVED_APART", {})
    assert all((FOLDER / path).exists() for path in apart.values())
    assert {rule for build in file.BUILDS for rule in build.rules} | set(apart) == set(RULES)
    assert file.BUGS, "a proof that no bug fails may prove nothing"
    assert all(bug.build in file.BUILDS for bug in file.BUGS)


@pytest.mark.parametrize("build", every("BUILDS"))
def test_it_keeps_the_rules(build):
    assert build.broken() is None


@pytest.mark.parametrize("bug", every("BUGS"))
def test_a_planted_bug_breaks_its_rule(plant, bug):
    plant(bug.function, bug.right, bug.wrong)
    # That rule alone is claimed, since a bug may break several, and any may be found first.
    rule = bug.rule if bug.rule in RULES else "streams"
    engine = bug.engine or bug.build.engine
    assert replace(bug.build, rules=(rule,), engine=engine).broken() == bug.rule
