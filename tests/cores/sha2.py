"""What `sha2` gives the tests of every core."""

from litegf.gateware.sha2 import operations as ops
from tests.gateware import test_sha2_core

OPTION_ENDS = {"sha512": (False, True)}
EMPTIES = (ops.START, 256)


def check(bench, rng):
    for bits in rng.sample([256, 512], 2):
        test_sha2_core.check_hash(bench, bits, rng.randbytes(150))
