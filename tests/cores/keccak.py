"""What `keccak` gives the tests of every core."""

from litegf.gateware.keccak import Keccak
from litegf.gateware.keccak import operations as ops
from litegf.host.testbench import Testbench
from tests.gateware import test_keccak

OPTION_ENDS = {"folded": (False, True)}
EMPTIES = (ops.START, 1)
PAST_THE_LIMITS = {
    "keccak": [("a line", "256 00 00", "surplus")],
    "sha3": [("a line", "256 00 00", "surplus")],
    "shake": [("0 to 65536", "128 00 65537", "SIZE is out of range")],
}


def check(bench, rng):
    test_keccak.check_shake(bench)


def check_netlist(rng):
    with Testbench(Keccak(folded=True)) as bench:
        test_keccak.check_shake(bench)
