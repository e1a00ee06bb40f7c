"""What the manual names exists, and what the product makes public is named by the manual."""

import argparse
import pkgutil
import re

import pytest

from litegf.gateware.registry import CORES
from litegf.host.cli import command_line
from litegf.host.client import Client
from litegf.soc.firmware import SOURCES
from tests.manual.pages import shown
from tests.programs import ROOT

HEADERS = sorted(
    [*SOURCES.glob("lib/*.h"), *SOURCES.glob("drivers/*.h"), SOURCES / "support/secret.h"]
)
# Of LiteX, its tools, Verilator and the linker.
OTHERS_FLAGS = [
    "--binary",
    "--bios-lto",
    "--build",
    "--build-path",
    "--cpu-cfu",
    "--gc-sections",
    "--integrated-main-ram-size",
    "--kernel",
    "--libc-mode",
    "--integrated-sram-size",
    "--lint-only",
    "--non-interactive",
    "--no-uart",
    "--safe",
    "--sdram-init",
    "--timer-uptime",
    "--top-module",
    "--uart",
    "--uart-port",
    "--variant",
    "--with-sdram",
    "--uart-name",
    "--with-uartbone",
]
# They stand for the reader's own cores and instances.
MADE_UP = re.compile(r"(?i)_probe|lgf_this_soc_lacks_the_")


def public_names(header):
    """A comment that starts with "Internal" covers its paragraph, or all that follows if it heads
    the file or says "from here on"."""
    text = re.split(r"\A/\* Internal|/\* Internal from here on", header)[0]
    text = re.sub(r"(?ms)^/\* Internal.*?(\n\n|\Z)", "", text)
    text = re.sub(r"(?m)^#define .*/\* Internal.*", "", text)
    text = re.sub(r"(?s)/\*.*?\*/", "", text)
    forms = (r"#define (\w+)", r"(?:struct|union|enum) (\w+) \{", r"(?=\w).*?\b(lgf_\w+)\(")
    names = {name for form in forms for name in re.findall(f"(?m)^{form}", text)}
    for members in re.findall(r"(?ms)^enum [^{;(]*\{(.*?)\}", text):
        names.update(re.findall(r"(?:^|,)\s*(LGF_\w+)\b(?!\()", members))
    for objects in re.findall(r"(?m)^extern .*", text):
        names.update(re.findall(r"(lgf_\w+)[,;\[]", objects))
    return names


def test_public_names_are_told_from_internal_ones():
    header = """/* A header. */
#define LGF_A 1
#define LGF_HIDDEN_1 2 /* Internal. */
enum lgf_b { LGF_C = LGF_OTHER, LGF_D };

/* Internal. */
int lgf_hidden_2(void);

struct lgf_e {
    /* Internal. */
    int member;
};
extern const struct lgf_e lgf_f, lgf_g[];
static inline int *lgf_h(void) {
    return lgf_called();
}

/* Internal from here on. */

int lgf_hidden_3(void);
"""
    assert "".join(sorted(name[4:].lower() for name in public_names(header))) == "abcdefgh"


def test_each_public_c_name_is_shown():
    public = {name: header.name for header in HEADERS for name in public_names(header.read_text())}
    names = shown(r"(?i)\blgf_\w+")
    assert {name: header for name, header in public.items() if name not in names} == {}


def test_each_c_name_exists(toolchain):
    source = "".join(f'#include "{header}"\n' for header in HEADERS)
    expanded = toolchain.run(*toolchain.c, "-xc", "-E", "-dD", "-", "-MF", "unused", input=source)
    known = "\n".join(set(re.findall(r"(?i)\blgf_\w+", expanded)))
    missing = {
        name: page
        for name, page in shown(r"(?i)\blgf_(?:\w|<\w+>|(?<=_)\*)+").items()
        if not re.search(f"(?m)^{re.sub(r'<[A-Za-z]+>|[*]', '.+', name)}$", known)
        and not MADE_UP.search(name)
    }
    assert missing == {}


def test_each_source_path_exists():
    paths = shown(r"[`\"]((?:lib|drivers|support|shell)/[\w/]+\.h)[`\"]")
    assert {path: page for path, page in paths.items() if not (SOURCES / path).exists()} == {}
    paths = shown(r"`((?:gateware|soc|targets|firmware|host|tests|examples)/[a-z0-9_/.-]*)`")
    del paths["gateware/litegf.bit"]  # in a build's folder
    assert {path: page for path, page in paths.items() if not (ROOT / path).exists()} == {}


@pytest.mark.parametrize("name", shown(r"(?<![\w/.])litegf\.(?!h\b)[\w.]*\w"))
def test_each_python_path_exists(name):
    assert pkgutil.resolve_name(name)


def test_the_clients_methods_are_those_shown():
    page = (ROOT / "docs/use/python.md").read_text()
    table = re.search(r"(?s)\| Methods \|.*?\n\n", page)[0]
    listed, stem = set(), ""
    for name in re.findall(r"`(\w+)`", "".join(re.findall(r"(?m)^\|[^|]*", table))):
        # `gf_add`, `_mul` stands for gf_add and gf_mul.
        stem = stem if name.startswith("_") else name.rpartition("_")[0]
        listed.add(stem * name.startswith("_") + name)
    listed.update(shown(r"\bClient\.(\w+)"))
    methods = {name for name in vars(Client) if not name.startswith("_")}
    assert listed == methods - {"close"}


def flags(parser):
    for action in parser._actions:
        yield from action.option_strings
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from flags(command)


def test_each_flag_exists():
    known = {*flags(command_line()), *OTHERS_FLAGS}
    named = shown(r"(?<![\w-])--[a-z][a-z0-9-]*")
    assert {flag: page for flag, page in named.items() if flag not in known} == {}


def test_each_core_has_a_page():
    for name in CORES:
        assert "<!-- operations -->" in (ROOT / f"docs/cores/{name}.md").read_text()
