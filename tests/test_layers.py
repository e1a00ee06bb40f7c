"""Each folder imports only what docs/architecture.md allows it."""

import ast
import re
import sys
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

from litegf.gateware.registry import CORES

ROOT = Path(__file__).parents[1]

# Beside the standard library and the folder itself. `host` may import anything that ships.
IMPORTS = {
    "gateware": {"amaranth"},
    "soc": {
        *("litegf.gateware", "litegf.firmware"),
        *("amaranth", "litedram", "litex", "migen", "numpy", "platformdirs", "tqdm", "yaml"),
    },
    "targets": {"litegf.soc", "litex_boards"},
}

# Drivers and libraries do no I/O and have no heap.
FREESTANDING = r"(stdbool|stddef|stdint|string)\.h|generated/litegf\.h"
INCLUDES = {
    "support": r"(stdbool|stddef|stdint|string)\.h|support/.*",
    # LiteX's three tell how and when to empty the cache.
    "drivers": rf"{FREESTANDING}|(system|irq|generated/soc)\.h|(support|drivers)/.*",
    "lib": rf"{FREESTANDING}|(support|drivers|lib)/.*",
    "shell": r"(?!bench/|studies/).*",
    "studies": r"(?!bench/).*",
    "shell/machine": r"(?!shell/|lib/|drivers/).*|shell/machine/.*",
    "shell/terminal": r"(?!shell/|lib/|drivers/).*|shell/(machine|terminal)/.*",
    "shell/runtime": r"(?!shell/|lib/).*|shell/((machine|terminal|runtime)/.*|shell\.h)",
}
# From the bottom up. The commands, the self-tests and main.c stand on them.
SHELL_FLOORS = ("machine", "terminal", "runtime")


@cache
def imports(*folders):
    """Pairs of a file and the whole name of something that it imports."""
    paths = [path.relative_to(ROOT) for top in folders for path in ROOT.glob(f"{top}/**/*.py")]
    assert paths
    found = []
    for path in paths:
        package = ".".join(["litegf", *path.parent.parts])
        for node in ast.walk(ast.parse((ROOT / path).read_text())):
            if isinstance(node, ast.Import):
                found += [(str(path), alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                found += [(str(path), f"{module}.{alias.name}") for alias in node.names]
    return found


def within(name, packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


@pytest.mark.parametrize("folder", IMPORTS)
def test_a_folder_imports_only_those_below_it(folder):
    allowed = {*IMPORTS[folder], f"litegf.{folder}", *sys.stdlib_module_names}
    assert not [(path, name) for path, name in imports(folder) if not within(name, allowed)]


def test_nothing_that_ships_imports_the_tests():
    found = imports("host", "examples")
    assert not [(path, name) for path, name in found if within(name, {"tests", "pytest"})]


@pytest.mark.parametrize("core", CORES)
def test_below_the_host_only_the_presets_and_the_chains_import_a_core(core):
    """The registry finds it by its name."""
    users = {path for path, name in imports(*IMPORTS) if within(name, {f"litegf.gateware.{core}"})}
    allowed = (f"gateware/{core}/", "gateware/link/", "soc/presets.py")
    assert not [path for path in users if not path.startswith(allowed)]


@pytest.mark.parametrize("folder", INCLUDES)
def test_firmware_includes_only_what_is_below_it(folder):
    found = [
        (path.name, header)
        for path in ROOT.glob(f"firmware/{folder}/**/*.[chS]")
        for header in re.findall(r'(?m)^\s*#\s*include\s*["<](.*?)[">]', path.read_text())
    ]
    assert found and not [pair for pair in found if not re.fullmatch(INCLUDES[folder], pair[1])]


def test_the_shell_calls_only_downwards_and_in_no_circle():
    shell = ROOT / "firmware/shell"
    code = {
        path.relative_to(shell): re.sub(r'(?s)/\*.*?\*/|"(\\.|[^"\\\n])*"', "", path.read_text())
        for path in shell.rglob("*.c")
    }
    homes = {
        name: path
        for path, text in code.items()
        for name in re.findall(r"(?m)^(?!static)\w[\w *]*?(\w+)\([^;{]*\) \{", text)
    }
    callees = {
        path: {homes[word] for word in re.findall(r"\w+", text) if word in homes} - {path}
        for path, text in code.items()
    }

    def floor(path):
        return (*SHELL_FLOORS, path.parts[0]).index(path.parts[0])

    assert Path("terminal/tokens.c") in callees[Path("runtime/arguments.c")]
    assert not [(a, b) for a in callees for b in callees[a] if floor(b) > floor(a)]
    TopologicalSorter(callees).prepare()


def test_lib_holds_the_public_headers_and_nothing_else():
    files = [path for path in (ROOT / "firmware/lib").iterdir() if path.is_file()]
    hidden = [p.name for p in files if p.suffix != ".h" or p.read_text().startswith("/* Internal")]
    assert files and not hidden


@pytest.mark.parametrize("core", CORES)
def test_every_core_has_the_same_four_files(core):
    for name in ("parameters", "operations", "component", "vectors"):
        assert (ROOT / "gateware" / core / f"{name}.py").exists()
