"""What `aesgcm` gives the tests of every core."""

from litegf.gateware.aesgcm import Aesgcm
from litegf.gateware.aesgcm import operations as ops
from litegf.host.testbench import Testbench
from tests.gateware import aesgcm_messages, aesgcm_packets

# An unrolled build is neither folded nor has a tower, so it has the other end.
OPTION_ENDS = {
    "folded": (False, True),
    "tower": (False, True),
    "unrolled": (True, False),
    "hold": (0, 65536),
}
EMPTIES = (ops.CLEAR, 0)
SETTLING_CYCLES = Aesgcm().wait_bound + 256  # a `get` with nothing to give


def check(bench, rng):
    aesgcm_packets.check_messages(bench, rng)
    if bench.core.unrolled:
        aesgcm_messages.check_messages(bench, rng)


def check_netlist(rng):
    for options in ({"folded": True}, {"tower": True}, {"unrolled": True}):
        with Testbench(Aesgcm(**options, hold=64)) as bench:
            for _ in range(4):
                check(bench, rng)
