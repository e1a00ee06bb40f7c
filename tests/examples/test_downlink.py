"""examples/downlink: each way into `channel`, with no CPU."""

import sys

import pytest

from tests.programs import EXAMPLES, run

FOLDER = EXAMPLES / "downlink"
pytestmark = pytest.mark.long


def test_the_whole_chain_as_amaranth_components():
    assert run(sys.executable, FOLDER / "component.py").splitlines() == [
        "OK: battery: 7.9 V",
        "OK: wheel: 2100 rpm",
        "OK: panel: 41 C",
        "wrong symbols: 6%",
    ]


def test_between_litex_endpoints(tmp_path):
    output = run(sys.executable, FOLDER / "litex_soc.py", cwd=tmp_path)
    assert "a frame ends with 31\na frame ends with 63\n" in output and "wrong" not in output


def test_as_verilog_with_axi4_stream(tmp_path):
    output = run(FOLDER / "run-verilog.sh", cwd=tmp_path)
    assert "data: from soft symbols to bits\nerrors: 10\n" in output
