"""What `polymul` gives the tests of every core."""

from litegf.gateware.polymul import Mode, Polymul
from litegf.gateware.polymul import operations as ops
from litegf.gateware.polymul.parameters import MAX_BITS
from litegf.host import gf2x
from litegf.host.testbench.polymul import PolymulBench
from tests.sweeps import of_bits

OPTION_ENDS = {
    "max_bits": (2, MAX_BITS),
    "levels": ("", "ppp"),
    "digit_bits": (8, 512),
    "external_bits": (32, 512),
}
BENCH = PolymulBench
PAST_THE_LIMITS = {
    "poly": [
        ("P from 2", "mul 1 1 1", "P is out of range"),
        ("to 57637", "inv 57638 1", "P is out of range"),
        ("as many bits", f"mul 13 1 {of_bits(14)}", "the limit is 13"),
        ("P from 2", "inv 57601 1", "not primitive"),
    ],
}


def check(bench, rng):
    p = rng.randrange(2, 6000)
    a, b = rng.getrandbits(p), rng.getrandbits(p)
    bench.issue(ops.LENGTH, p)  # closes any transfer
    assert bench.multiply(a, b, p, Mode.FULL) == gf2x.multiply(a, b)


def check_netlist(rng):
    with PolymulBench(Polymul(max_bits=512, levels="sp", digit_bits=8)) as bench:
        for p in (2, 67, 509):
            a, b = rng.getrandbits(p), rng.getrandbits(p)
            high, low = divmod(gf2x.multiply(a, b), 1 << p)
            assert bench.multiply(a, b, p) == high ^ low
