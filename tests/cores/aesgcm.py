"""What `aesgcm` gives the tests of every core."""

from litegf.gateware.aesgcm import Aesgcm
from litegf.gateware.aesgcm import operations as ops
from litegf.host.testbench import Testbench
from tests.gateware import aesgcm_messages, aesgcm_packets

# No build is both folded and unrolled, so each end has one of them.
OPTION_ENDS = {"folded": (False, True), "unrolled": (True, False), "hold": (0, 65536)}
EMPTIES = (ops.CLEAR, 0)
SETTLING_CYCLES = Aesgcm().wait_bound + 256  # a `get` with nothing to give


def check(bench, rng):
    aesgcm_packets.check_messages(bench, rng)
    if bench.core.unrolled:
        aesgcm_messages.check_messages(bench, rng)


def check_netlist(rng):
    for core in (Aesgcm(folded=True, hold=64), Aesgcm(unrolled=True, hold=64)):
        with Testbench(core) as bench:
            for _ in range(4):
                check(bench, rng)
