"""Compiles LiteX's software packages for a build's headers, through the cache.

Each result is laid out as LiteX's output folder is, with `software/<package>/` in it.
"""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from litegf.soc.build import tools
from litegf.soc.build.cache import cached, contents, listing

JOBS = f"-j{os.cpu_count()}"
VARIABLES = "software/include/generated/variables.mak"
LIBRARY = "liblitegf"
# What a target asks for its BIOS must not reach the runtime, which all SoCs share, or the shell.
WITHOUT_BIOS_OPTIONS = ("LTO=0", "PICOLIBC_FORMAT=integer")
_RUNTIME = ("libc", "libcompiler_rt")


def inputs(build_dir: Path) -> list[str]:
    """All that a program for this build depends on, beside its own sources."""
    files = sorted((build_dir / VARIABLES).parent.iterdir())
    # Without the dates in their comments, or the build's own path.
    headers = [re.sub(r"(?m)^//.*", "", f.read_text()).replace(str(build_dir), "") for f in files]
    return [*headers, *_runtime_inputs(build_dir)]


def prepare(build_dir: Path, folder: Path) -> None:
    """Gives `folder` the build's headers and the runtime."""
    shutil.copytree(build_dir / "software/include", folder / "software/include")
    built = runtime(build_dir)
    for name in _RUNTIME:
        (folder / "software" / name).symlink_to(built / "software" / name)


def runtime(build_dir: Path) -> Path:
    """picolibc and compiler-rt, which depend on the CPU alone and so serve many SoCs."""

    def build(folder: Path) -> None:
        work = folder / "work"
        shutil.copytree(build_dir / "software/include", work / "software/include")
        for name in _RUNTIME:
            # meson compiles in other folders, so this path must be absolute.
            _make(work, name, headers=work / "software/include")
        copy_products(work, folder)
        shutil.rmtree(work)

    return cached("runtime", _runtime_inputs(build_dir), build)


def litex_libraries(build_dir: Path) -> Path:
    """libbase, and the others that the BIOS links."""
    names = _bios_libraries(build_dir)
    return packages(build_dir, [name for name in names if name not in _RUNTIME])


def packages(build_dir: Path, names: Sequence[str], sources: Sequence[Path] = ()) -> Path:
    """`sources` are those that aren't LiteX's."""

    def build(folder: Path) -> None:
        prepare(build_dir, folder)
        for name in names:
            _make(folder, name)

    return cached("libraries", [*names, *sources, *inputs(build_dir)], build)


def bios(build_dir: Path) -> Path:
    def build(folder: Path) -> None:
        prepare(build_dir, folder)
        copy_products(litex_libraries(build_dir), folder)
        _make(folder, "bios", f"LIBS={' '.join(_bios_libraries(build_dir))}")

    return cached("bios", inputs(build_dir), build) / "software/bios/bios.bin"


def copy_products(built: Path, folder: Path) -> None:
    """Each package's archive, and any header that it generates."""
    for package in built.glob("software/lib*"):
        if not package.is_symlink():
            target = folder / "software" / package.name
            target.mkdir(parents=True, exist_ok=True)
            for path in (package / f"{package.name}.a", *package.glob("*.h")):
                shutil.copy(path, target)


def _bios_libraries(build_dir: Path) -> list[str]:
    return [name for name in _variables(build_dir)["LIBS"].split() if name != LIBRARY]


def _runtime_inputs(build_dir: Path) -> list[str]:
    variables = _variables(build_dir)
    return [
        variables["CPUFLAGS"],
        *tools.versions(f"{variables['TRIPLE']}-gcc"),
        contents("litex", "soc"),
        listing("pythondata_software_picolibc", "data"),
        listing("pythondata_software_compiler_rt", "data/lib/builtins"),
    ]


def _variables(build_dir: Path) -> dict[str, str]:
    return dict(re.findall(r"(?m)^(\w+)=(.*)$", (build_dir / VARIABLES).read_text()))


def _make(folder: Path, package: str, *variables: str, headers: Path = Path("../include")) -> None:
    """A relative path to the headers lets ccache serve every build that has the same ones."""
    source = _variables(folder)[f"{package.upper()}_DIRECTORY"]
    objects = folder / "software" / package
    objects.mkdir()
    command = ["make", JOBS, "-f", f"{source}/Makefile", f"BUILDINC_DIRECTORY={headers}"]
    command += [*WITHOUT_BIOS_OPTIONS, *variables]
    env = {**tools.compiler_cache(), "CCACHE_BASEDIR": str(folder)}
    tools.run(f"Compiling {package}", command, cwd=objects, log="log", env=env)
