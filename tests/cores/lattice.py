"""What `lattice` gives the tests of every core."""

from litegf.gateware.lattice import Lattice
from litegf.gateware.lattice import operations as ops
from litegf.gateware.lattice.rings import DSA, KEM
from litegf.host.testbench import Testbench
from tests.gateware import test_lattice
from tests.sweeps import zeros

OPTION_ENDS = {}
EMPTIES = (ops.STOP, 0)
PAST_THE_LIMITS = {
    "mlkem": [
        ("512, 768 or 1024", f"keygen 256 {zeros(64)}", "unknown LEVEL"),
        ("64 bytes", f"keygen 512 {zeros(32)}", "SEED has the wrong"),
        ("M has 32", f"encaps 512 {zeros(800)} {zeros(33)}", "M has the wrong"),
    ],
    "mldsa": [
        ("44, 65 or 87", f"keygen 2 {zeros(32)}", "unknown LEVEL"),
        ("have 32 bytes", f"keygen 44 {zeros(33)}", "SEED has the wrong"),
        ("up to 255", f"sign 44 {zeros(32)} - {zeros(256)}", "CONTEXT is too long"),
    ],
}


def check(bench, rng):
    for ring in (KEM, DSA):
        test_lattice.check_product(bench, ring, rng)


def check_netlist(rng):
    with Testbench(Lattice()) as bench:
        check(bench, rng)
        for ring in (KEM, DSA):
            test_lattice.test_fields_of_every_width_pass_both_ways(bench, ring, stall=0.5)
            test_lattice.test_check_finds_one_coefficient_past_the_bound(bench, ring, bound=1000)
        test_lattice.test_every_coefficient_compresses_and_decompresses(bench, bits=11)
        test_lattice.test_high_bits_turn_where_the_standard_turns(bench, steps=44)
        test_lattice.test_samplers(bench, stall=0.5)
