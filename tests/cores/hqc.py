"""What `hqc` gives the tests of every core."""

from litegf.gateware.hqc import Hqc
from litegf.gateware.hqc import operations as ops
from litegf.host.testbench import Testbench
from tests.gateware import test_hqc_core
from tests.sweeps import zeros

OPTION_ENDS = {"max_bits": (ops.MIN_BITS, ops.MAX_BITS)}
EMPTIES = (ops.START, ops.MIN_BITS)
PAST_THE_LIMITS = {
    "hqc": [
        ("1, 3 or 5", f"keygen 2 {zeros(32)}", "unknown LEVEL"),
        ("SEED has 32", f"keygen 5 {zeros(33)}", "SEED has the wrong"),
        ("LEVEL", f"decaps 5 {zeros(32)} {zeros(32)}", "SK has the wrong"),
    ],
}


def check(bench, rng):
    test_hqc_core.check_steps(bench, rng)


def check_netlist(rng):
    with Testbench(Hqc(max_bits=17_669)) as bench:
        test_hqc_core.check_steps(bench, rng)
        test_hqc_core.test_keys_drop_what_the_specification_drops_in_the_same_time(
            bench, test_hqc_core.HQC_1, "stream"
        )
