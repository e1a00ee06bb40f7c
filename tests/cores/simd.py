"""What `simd` gives the tests of every core."""

from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.simd import Simd
from litegf.gateware.simd import operations as ops
from litegf.host import gf2x
from litegf.host.testbench import Testbench
from tests.gateware.simd import test_simd
from tests.sweeps import of_bits

OPTION_ENDS = {"single_cycle": (False, True)}
PAST_THE_LIMITS = {
    "gf": [
        ("from 2 to 8", "mul 211 1 1", "degree from 2 to 8"),
        ("below 2^m", "mul 25 2000 1", "a lane of A"),
        ("32 bits", f"clmul 1 {of_bits(33)}", "the limit is 32"),
    ],
}


def check(bench, rng):
    a, b = rng.getrandbits(WORD_BITS), rng.getrandbits(WORD_BITS)
    high, low = divmod(gf2x.multiply(a, b), 1 << WORD_BITS)
    bench.issue(ops.FIELD, 0x11B)
    # FIPS 197 has 57·83 = c1 and 57·13 = fe; its S-box takes 53 through ca.
    requests = [(ops.MUL, 0x5757, 0x8313), (ops.INV, 0x5301CA, 0)]
    requests += [(ops.CLMUL, a, b), (ops.CLMUL_NEXT, 0, 0)]
    assert bench.run(requests) == [0xC1FE, 0xCA0153, low, high]


def check_netlist(rng):
    requests = test_simd.program(1, 2000)
    with Testbench(Simd()) as bench:
        assert bench.run(requests, stall=0.2) == test_simd.expected(requests)
