"""examples/fec: each way into the core, with a Reed-Solomon code and with a binary one."""

import sys

import pytest

from tests.programs import EXAMPLES, printed_lines, run
from tests.proofs.marks import long

FOLDER = EXAMPLES / "fec"
SECTOR = "m=13,t=8"


@pytest.mark.parametrize("code", [[], long(["m=9,t=4"])], ids=["rs", "nand"])
def test_as_amaranth_components(code):
    output = run(sys.executable, FOLDER / "component.py", *code)
    assert output == "data: finite fields, fast\nerrors: 3\nfailed: 0\n"


@pytest.mark.parametrize("code", [[], long([SECTOR])], ids=["rs", "nand"])
def test_between_litex_endpoints_without_a_cpu(tmp_path, code):
    output = run(sys.executable, FOLDER / "litex_soc.py", *code, cwd=tmp_path)
    assert output.count("errors: 6, failed: 0") == 3 and "wrong" not in output


@pytest.mark.parametrize(
    ("code", "size"), [([], 188), long([SECTOR, "525"], 512)], ids=["rs", "nand"]
)
def test_as_verilog_with_axi4_stream(tmp_path, code, size):
    output = run(FOLDER / "run-verilog.sh", *code, cwd=tmp_path)
    assert f"errors: 3\nfailed: 0\nbytes: {size}\nwrong: 0\n" in output


@pytest.mark.long
@pytest.mark.parametrize("flags", [[], ["--fec-code", SECTOR, "--no-dma"]], ids=["rs", "nand-cpu"])
def test_from_firmware(tmp_path, flags):
    lines = printed_lines(FOLDER / "run-firmware.sh", *flags, cwd=tmp_path)
    assert lines[-5:-1] == [
        "received: gioiue!fhemdr,!fast",
        "data: finite fields, fast",
        "errors: 8",
        "failed: 0",
    ]
    assert (lines[-1] == "turns: 0") == bool(flags)
