"""`litegf add`, on LiteX's simulator, on a target of litex-boards and on a user's own file."""

import re
import subprocess
from contextlib import contextmanager

import pytest

from litegf.gateware.aesgcm import Aesgcm
from litegf.soc.add.bios import answers
from litegf.soc.build import litex_versions
from litegf.soc.instance import CoreInstance
from tests.programs import EXAMPLES, environment, quick_verilator, read_until, run, running

BIOS_PROMPT = "litex\x1b[0m> "
SOURCES_ALONE = ("--no-compile-software", "--no-compile-gateware")
OWN_TARGET = """
from litex.build.io import CRG
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCCore
from litex.build.sim.config import SimConfig
from litex.tools.litex_sim import Platform
from my_settings import CLOCK

if __name__ == "__main__":
    soc = SoCCore(Platform(), CLOCK, uart_name="sim", integrated_rom_size=0x8000)
    soc.crg = CRG(soc.platform.request("sys_clk"))
    builder = Builder(soc, compile_software=False, compile_gateware=False)
    {}
    builder.build(sim_config=SimConfig("sys_clk"))
"""


def add(folder, *words, env=None):
    options = {"env": env or environment(), "stdin": subprocess.DEVNULL, "text": True}
    return subprocess.run(["litegf", "add", *words], cwd=folder, capture_output=True, **options)


def built(folder, *words, **options):
    done = add(folder, *words, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stderr


def own_target(folder, line=""):
    (folder / "src").mkdir()
    (folder / "src/my_settings.py").write_text("CLOCK = 1_000_000\n")
    (folder / "src/mine.py").write_text(OWN_TARGET.format(line))
    return "src/mine.py"


def header(output):
    return (output / "software/include/generated/litegf.h").read_text()


@pytest.mark.long
def test_a_boards_own_flags_choose_the_part_and_load_it(tmp_path):
    programmer = tmp_path / "bin/openocd"
    programmer.parent.mkdir()
    programmer.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/loaded\n')
    programmer.chmod(0o755)
    env = environment()
    env["PATH"] = f"{programmer.parent}:{env['PATH']}"
    # LiteX would fetch this file if it weren't there.
    (tmp_path / "openocd_xc7_ft2232.cfg").touch()
    flags = ("--variant", "a7-100", "--cpu-variant", "full+cfu", "--build", "--load")
    words = ("--cores", "simd,fec", "--fec-code", "dvb", "digilent_arty", *flags, *SOURCES_ALONE)
    built(tmp_path, *words, env=env)

    output = tmp_path / "build/digilent_arty"
    listing = (output / "csr.csv").read_text()
    project = (output / "gateware/digilent_arty.tcl").read_text()
    for name in ("simd", "fec", "dma"):
        assert f"memory_region,{name}," in listing and f"constant,{name}_interrupt," in listing
        assert f"litegf_{name}.v" in project
    assert "xc7a100t" in project and "/dev/null" not in project
    for macro in ("SIMD_ON_CFU 1", "HAS_DMA 1", "HAS_GF2M 0", 'FEC_SETTINGS "code=dvb '):
        assert f"#define LGF_{macro}" in header(output)
    assert f"{output}/gateware/digilent_arty.bit" in (tmp_path / "loaded").read_text()


def test_a_users_file_runs_beside_its_own_modules(tmp_path):
    built(tmp_path, "--cores", "modmul", "--no-bios-command", own_target(tmp_path))
    variables = (tmp_path / "build/sim/software/include/generated/variables.mak").read_text()
    assert "liblitegf" in variables and "liblitegf_bios" not in variables
    assert "#define LGF_HAS_MODMUL 1" in header(tmp_path / "build/sim")


def test_a_users_own_error_keeps_its_traceback(tmp_path):
    done = add(tmp_path, "--cores", "modmul", own_target(tmp_path, "int('mine')"))
    assert done.returncode == 1 and 'src/mine.py", line 13' in done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("import liteabsent", "needs liteabsent, which isn't installed"),
        ("soc.finalize()", "finalises its SoC before"),
    ],
)
def test_a_target_that_cannot_take_cores_is_refused(tmp_path, line, cause):
    done = add(tmp_path, "--cores", "modmul", own_target(tmp_path, line))
    assert done.returncode == 2 and cause in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("litex_sim --cores simd", "give --cores before the target"),
        ("--cores smid litex_sim", "there is no core 'smid'"),
        ("--cores simd, fec litex_sim", "a list without spaces"),
        ("--cores simd arty", "did you mean digilent_arty"),
        ("--cores simd litexsim", "did you mean litex_sim"),
        ("--cores simd mine.py", "there is no file mine.py"),
        ("--cores simd --fec-depth 2 litex_sim", "which --cores leaves out"),
        ("--cores fec litex_sim --fec-depth 2", "--fec-depth goes before the target"),
        ("--cores fec --omit all litex_sim", "can't omit 'all'"),
        ("--cores simd empty.py", "made no LiteX Builder"),
    ],
)
def test_a_mistake_is_named_and_builds_nothing(tmp_path, words, cause):
    (tmp_path / "empty.py").touch()
    done = add(tmp_path, *words.split())
    assert done.returncode == 2 and cause in done.stderr and not (tmp_path / "build").exists()


def replies(simulator, prompt, *lines):
    for line in lines:
        simulator.stdin.write(f"{line}\n".encode())
        yield read_until(simulator, prompt)


def test_the_bios_leaves_out_the_streams_that_the_dma_lacks():
    cores = (Aesgcm(), Aesgcm(unrolled=True))
    assert len({answers([CoreInstance(core, "aesgcm", "sys", False)]) for core in cores}) == 1


@contextmanager
def at_the_bios(folder, words, image_flag):
    """As the manual has it: one run makes the shell, and the next starts with it in memory."""
    assert "the shell is" in built(folder, *words.split(), "--no-compile-gateware")
    words += f" {image_flag} build/sim/shell.bin --non-interactive --jobs=2"
    with running("litegf", "add", *words.split(), cwd=folder, env=quick_verilator()) as simulator:
        read_until(simulator, "Q or ESC")
        simulator.stdin.write(b"Q")
        read_until(simulator, BIOS_PROMPT)
        yield simulator


@pytest.mark.long
def test_with_dram_the_bios_tests_the_cores_and_the_shell_computes(tmp_path):
    words = "--cores simd,fec litex_sim --with-sdram"
    with at_the_bios(tmp_path, words, "--sdram-init") as simulator:
        for reply in replies(simulator, BIOS_PROMPT, "litegf", "litegf"):
            assert all(f"{name}: ok" in reply for name in ("simd", "fec", "selftest"))
            assert "code=g709" in reply
        lines = ("boot 0x40000000", "gf mul 11b 57 83", "selftest")
        _, product, test = replies(simulator, "litegf> ", *lines)
        assert "result: c1" in product and "fec: ok" in test and "selftest: ok" in test
    assert_demo_links(tmp_path, tmp_path / "build/sim")


WITH_A_WRONG_ANSWER = """
from dataclasses import replace
from litex.tools import litex_sim
from litegf.gateware.modmul import Modmul

*steps, last = Modmul().vectors()
Modmul.vectors = lambda core: [*steps, replace(last, gives=last.gives ^ 1)]
litex_sim.main()
"""


@pytest.mark.long
def test_the_bios_plays_each_kind_of_step_and_names_the_core_that_fails(tmp_path):
    (tmp_path / "mine.py").write_text(WITH_A_WRONG_ANSWER)
    words = "--cores polymul,simd,modmul,aesgcm --polymul-max-bits 1024 --polymul-levels none"
    words += " --aesgcm-folded true --no-dma mine.py --cpu-variant full+cfu"
    words += " --integrated-main-ram-size 0x40000"
    with at_the_bios(tmp_path, words, "--ram-init") as simulator:
        (reply,) = replies(simulator, BIOS_PROMPT, "litegf")
        assert all(f"{name}: ok" in reply for name in ("polymul", "simd", "aesgcm"))
        assert "modmul: FAILED" in reply and "selftest: FAILED" in reply
        lines = ("boot 0x40000000", "info", "gf mul 11b 57 83")
        _, info, product = replies(simulator, "litegf> ", *lines)
        assert "simd: path=cfu" in info and "dma: no" in info and "result: c1" in product


@pytest.mark.long
def test_the_example_links_even_where_the_shell_has_no_room(tmp_path):
    flags = ("--integrated-main-ram-size=0x10000", "--build", "--no-compile-gateware")
    said = built(tmp_path, "--cores", "simd", "digilent_arty", *flags)
    output = tmp_path / "build/digilent_arty"
    assert "KiB of main_ram and the SoC has 64" in said and not (output / "shell.bin").exists()
    example = EXAMPLES / "firmware"
    run("make", "-f", example / "Makefile", f"VPATH={example}", f"BUILD_DIR={output}", cwd=tmp_path)
    assert b"lgf_rs_decode" in (tmp_path / "firmware.elf").read_bytes()


def assert_demo_links(folder, output):
    run("litex_bare_metal_demo", f"--build-path={output}", cwd=folder)
    (folder / "demo/helloc.c").write_text(
        '#include "lib/rs.h"\nvoid helloc(void);\n'
        "void helloc(void) { static struct lgf_rs rs; lgf_rs_init(&rs, 0); }\n"
    )
    run("make", f"BUILD_DIR={output}", cwd=folder / "demo")
    linked = (folder / "demo/demo.elf.map").read_text().partition("Memory Configuration")[2]
    assert re.search(r"(?m)^ +0x[0-9a-f]+ +lgf_rs_init$", linked)


@pytest.mark.long
def test_the_demo_links_for_litegfs_own_soc_too(tmp_path):
    run("litegf", "sim", "--cores", "simd", "--no-compile-gateware", cwd=tmp_path)
    assert_demo_links(tmp_path, tmp_path / "build/sim")


@pytest.mark.long
def test_the_exported_cfu_serves_the_stock_simulator(tmp_path):
    soc = ["litex_sim", "--cpu-variant=full+cfu", "--cpu-cfu=cfu/Cfu.v"]
    soc += ["--integrated-main-ram-size=0x40000", "--integrated-sram-size=0x10000"]
    soc += ["--libc-mode=full"] * ("--libc-mode" in run("litex_sim", "--help"))
    run("litegf", "export", "cfu", "--cores", "simd", "--output-dir", "cfu", cwd=tmp_path)
    run(*soc, "--no-compile-gateware", cwd=tmp_path)
    run("make", "-C", "cfu", f"BUILD_DIR={tmp_path}/build/sim", "OMIT=bench", cwd=tmp_path)
    soc += ["--ram-init=cfu/shell.bin", "--non-interactive", "--jobs=2"]
    env = {**quick_verilator(), "CC": litex_versions.simulator_compiler()}
    with running(*soc, cwd=tmp_path, env=env) as simulator:
        read_until(simulator, "litegf> ")
        assert "result: c1" in next(replies(simulator, "litegf> ", "gf mul 11b 57 83"))
