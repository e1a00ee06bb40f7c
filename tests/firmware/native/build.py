"""Compiles parts of the firmware for the host, where `model_issue` stands in for a core."""

import os
import re
import subprocess
from pathlib import Path

from litegf.gateware.header import Placement, c_headers
from litegf.soc.build import tools
from litegf.soc.build.cache import cached
from litegf.soc.console import LOSS_MARK
from litegf.soc.firmware import SOURCES

HERE = Path(__file__).parent
GCC = ["gcc", "-O2", "-funsigned-char", "-I.", f"-I{SOURCES}"]
# A position-independent program can land on the sanitizer's own addresses.
SANITIZED = ["-O1", "-no-pie", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def compile_for_host(core, commands):
    """The folder in which `commands` have run. Each Path in them is a source."""
    headers = c_headers([Placement(core, base="0")])
    operations = re.sub(
        rf"LGF_BUS_\w+\(LGF_{core.name.upper()}_BASE, ([^,]+), \d,",
        r"model_issue(\1,",
        headers["litegf.h"],
    )
    generated = {
        **headers,
        "litegf.h": "#include <stdint.h>\nuint32_t model_issue(unsigned, uint32_t, uint32_t);\n"
        + operations,
        "soc.h": f"#define LITEGF_LOSS_MARK {LOSS_MARK}\n",
    }

    def build(folder):
        (folder / "generated").mkdir()
        for name, text in generated.items():
            (folder / "generated" / name).write_text(text)
        for command in commands:
            tools.run("Compiling for the host", command, cwd=folder, log="log")

    words = [word for command in commands for word in command]
    included = sorted([*SOURCES.rglob("*.h"), *HERE.glob("*.h")])
    return cached(f"native-{core.name}", [*generated.values(), *words, *included], build)


def run_sanitized(program, *arguments, input=b"", **variables):
    return subprocess.run(
        [program, *map(str, arguments)],
        input=input,
        capture_output=True,
        env={**os.environ, **variables, "ASAN_OPTIONS": "detect_leaks=0"},
        timeout=3000,
    )


def planted(sources, name, right, wrong, folder):
    """The same sources, with a bug in a copy of the one whose path ends in `name`."""
    (source,) = (path for path in sources if path.match(os.path.normpath(name)))
    text, copy = source.read_text(), folder / source.name
    assert text.count(right) == 1, f"{name} has changed: plant this bug anew"
    copy.write_text(text.replace(right, wrong))
    return tuple(copy if path == source else path for path in sources)
