"""The table of the shell's features decides what is compiled, and how."""

import re
import subprocess

import pytest

from litegf.gateware.header import Placement, c_header
from litegf.gateware.registry import CORES
from litegf.soc.firmware import SOURCES, features


@pytest.fixture
def make(tmp_path):
    """Runs the shell's Makefile with a compiler that only prints its arguments."""
    generated = tmp_path / "software/include/generated"
    generated.mkdir(parents=True)
    (tmp_path / "software/common.mak").write_text("compile = @echo $< $(CFLAGS); touch $@\n")
    (generated / "variables.mak").write_text(
        "SOC_DIRECTORY=.\nCPU_DIRECTORY=.\nBUILDINC_DIRECTORY=software/include\n"
    )
    (generated / "mem.h").write_text("#define SRAM_SIZE 0x2000\n#define MAIN_RAM_SIZE 0x80000\n")
    (tmp_path / "crt0.S").touch()

    def run(cores, omit="", *variables):
        placements = [Placement(CORES[name](), base="0") for name in cores]
        (generated / "litegf.h").write_text(c_header(placements))
        command = ["make", "-sf", SOURCES / "Makefile", "BUILD_DIR=.", "CC=:", "OBJCOPY=:"]
        done = subprocess.run(
            [*command, f"OMIT={omit}", *variables], cwd=tmp_path, capture_output=True, text=True
        )
        if done.returncode:
            raise ValueError(done.stderr)
        return dict(re.findall(rf"(?m)^{SOURCES}/(\S+) (.*)", done.stdout))

    return run


def test_a_soc_compiles_only_what_its_cores_can_run(make, tmp_path):
    compiled = make(["fec"])
    assert {"drivers/fec.c", "drivers/dma.c", "shell/commands/fec.c"} <= set(compiled)
    assert not [path for path in compiled if re.search("hqc|codes|csidh|curve|aes|link", path)]
    absent = (tmp_path / "shell.absent.c").read_text()
    assert "SHELL_ABSENT(link, AESGCM);" in absent and "(fec," not in absent


def test_every_core_together_compiles_everything(make):
    folders = [
        SOURCES / name for name in ("support", "drivers", "lib", "shell", "studies", "bench")
    ]
    sources = {str(p.relative_to(SOURCES)) for f in folders for p in f.rglob("*.[cS]")}
    assert sources <= set(make(CORES))


def test_a_change_of_omit_compiles_again_with_that_features_flags(make):
    assert "OMITTED" not in make(["simd"])["shell/commands/nand.c"]
    assert not make(["simd"])
    compiled = make(["simd"], "nand bench")
    assert [path for path in compiled if "commands/" in path and "OMITTED" in compiled[path]] == [
        "shell/commands/bench.c",
        "shell/commands/nand.c",
    ]
    assert not [path for path in compiled if path.startswith("bench/")]


def test_a_cpu_that_cannot_multiply_goes_without_the_studys_assembly(make):
    compiled = make(["mpint"], "", "CPUFLAGS=-march=rv32i2p0 -mabi=ilp32")
    assert "drivers/mpint.c" in compiled
    assert not [path for path in compiled if "radix" in path or path == "bench/mpint.c"]


def test_make_refuses_a_word_that_is_no_feature(make):
    with pytest.raises(ValueError, match="can't omit 'nnd'; choose from aes "):
        make(["simd"], "nnd")


def test_the_table_has_every_command_and_names_only_sources_that_exist():
    assert {path.stem for path in SOURCES.glob("shell/commands/*.c")} <= set(features())
    table = re.sub(r"(?m)^#.*", "", (SOURCES / "features.mak").read_text())
    sources = "\n".join(str(path.relative_to(SOURCES)) for path in SOURCES.rglob("*.[cS]"))
    patterns = re.findall(r"\w+/[\w/.%]+", table)
    assert patterns and not [
        p for p in patterns if not re.search(f"(?m)^{p.replace('%', '.*')}$", sources)
    ]
