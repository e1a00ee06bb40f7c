"""The generated header describes each of a SoC's cores once, and no other core."""

import re
import subprocess

from litegf.gateware.header import Placement, c_header, c_headers
from litegf.gateware.registry import CORES
from litegf.gateware.simd import Simd
from litegf.soc.firmware import SOURCES

PLACEMENTS = [Placement(Simd(), base="0x80000000")]


def test_of_an_absent_core_it_says_only_that():
    names = re.findall(r"#define (\w+)", c_header(PLACEMENTS))
    for core in (name.upper() for name in CORES.keys() - {"simd"}):
        found = [
            name for name in names if re.match(rf"(?i)LGF_(?!DMA_)([A-Z]+_)?{core}(_|$)", name)
        ]
        assert found == [f"LGF_CORE_{core}", f"LGF_HAS_{core}"]


def test_each_operation_and_address_is_spelt_out_once():
    header = c_header(PLACEMENTS)
    assert header.count("0x80000000") == 1
    assert len(re.findall(r"LGF_BUS_(ASK|TELL)\(", header)) == len(Simd.operations) + 2


def test_a_call_of_an_absent_core_fails_to_link_and_names_it(tmp_path):
    (tmp_path / "generated").mkdir()
    for name, text in c_headers(PLACEMENTS).items():
        (tmp_path / "generated" / name).write_text(text)

    def link(call):
        source = f'#include "drivers/port.h"\nint main(void) {{ return {call}; }}\n'
        command = ["gcc", "-Wall", "-Werror", "-I.", f"-I{SOURCES}", "-xc", "-"]
        return subprocess.run(command, cwd=tmp_path, input=source, capture_output=True, text=True)

    assert link("lgf_simd_op_status() + lgf_instance_simd_op_mul(1, 2)").returncode == 0
    assert "lgf_this_soc_lacks_the_keccak_core" in link("lgf_keccak_op_status()").stderr
