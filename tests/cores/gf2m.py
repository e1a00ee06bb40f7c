"""What `gf2m` gives the tests of every core."""

from litegf.gateware.catalogue.fields import STANDARD_FIELDS, parse_fields
from litegf.gateware.gf2m import Gf2m
from litegf.gateware.gf2m.operations import OPERAND_B
from litegf.host.testbench import Testbench
from tests.gateware import test_gf2m
from tests.gf2m_model import Program
from tests.sweeps import of_bits

MOST_FIELDS = (
    *STANDARD_FIELDS.values(),
    *parse_fields("2,1,0/7,1,0/31,3,0/32,7,3,2,0/64,4,3,1,0/127,1,0/128,7,2,1,0/2047,3,0"),
)
OPTION_ENDS = {"fields": (parse_fields("2,1,0"), MOST_FIELDS), "step": (1, None), "digit": (32, 64)}
PAST_THE_LIMITS = {
    "gf2m": [
        ("a field that", "mul 234,74,0 1 1", "unsupported field"),
        ("up to m bits", f"inv 233,74,0 {of_bits(234)}", "the limit is 233"),
        ("up to 2m - 1", f"reduce 233,74,0 {of_bits(466)}", "the limit is 465"),
    ],
}


def check(bench, rng):
    program = Program(bench.core, rng.getrandbits(32))
    program.select(rng.choice(bench.core.fields))
    program.fill()
    program.load(OPERAND_B, 1)  # `ffmul` objects to a load that the noise left unfinished
    program.improvise(10)
    program.invert(3, 4, 5)
    program.read(3)
    program.check(bench)


def check_netlist(rng):
    with Testbench(Gf2m(fields=parse_fields("163,233"))) as bench:
        test_gf2m.test_the_papers_instructions(bench)
        test_gf2m.test_random_programs(bench, stall=0.3)
        test_gf2m.test_scalar_products_are_openssls_in_constant_time(bench)
