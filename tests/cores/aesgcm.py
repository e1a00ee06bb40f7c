"""What `aesgcm` gives the tests of every core."""

from litegf.gateware.aesgcm import Aesgcm
from litegf.gateware.aesgcm import operations as ops
from litegf.host.testbench import Testbench
from tests.gateware import aesgcm_packets

OPTION_ENDS = {"folded": (False, True), "hold": (0, 65536)}
EMPTIES = (ops.CLEAR, 0)
WAITS_OUT_ITS_BOUND = True  # a `get` with nothing to give


def check(bench, rng):
    aesgcm_packets.check_messages(bench, rng)


def check_netlist(rng):
    with Testbench(Aesgcm(folded=True, hold=64)) as bench:
        for _ in range(4):
            aesgcm_packets.check_messages(bench, rng)
