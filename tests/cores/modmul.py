"""What `modmul` gives the tests of every core."""

from litegf.gateware.modmul import Modmul
from litegf.gateware.modmul.algorithms import MAX_DEGREE
from litegf.gateware.modmul.parameters import MAX_DIGIT
from litegf.host.testbench import Testbench
from tests.gateware import test_modmul
from tests.sweeps import of_bits

OPTION_ENDS = {
    "algorithm": ("blakely", "fiko"),
    "polynomial": (0b111, 1 << MAX_DEGREE | 1 << 67 | 1),
    "digit": (1, MAX_DIGIT),
}
PAST_THE_LIMITS = {
    "modmul": [("lower degree than F", f"mul 1 {of_bits(128)}", "the limit is 127")],
}


def check(bench, rng):
    test_modmul.check_port(bench, 2)


def check_netlist(rng):
    with Testbench(Modmul()) as bench:
        test_modmul.check_port(bench)
