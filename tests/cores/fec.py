"""What `fec` gives the tests of every core."""

from litegf.gateware.fec import operations as ops
from litegf.gateware.fec.streams import MAX_DEPTH, MAX_LANES
from tests.gateware import fec_blocks

OPTION_ENDS = {
    "code": ("n=7,k=5,poly=b", "n=4095,k=4031,poly=1053"),
    "depth": (1, MAX_DEPTH),
    "lanes": (1, MAX_LANES),
    "erasures": (False, True),
    "units": ("encoder", "both"),
    "keep_parity": (False, True),
}
EMPTIES = (ops.CLEAR, 0)


def check(bench, rng):
    fec_blocks.check_round_trip(bench, rng)
