"""What `mpint` gives the tests of every core."""

from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.mpint import Mpint
from litegf.gateware.mpint import operations as ops
from litegf.host.testbench import Testbench
from tests.gateware.mpint import test_programs
from tests.gateware.mpint.test_montgomery import Field
from tests.sweeps import of_bits

OPTION_ENDS = {"limb": (1, 31), "dsp": (False, True)}
PAST_THE_LIMITS = {
    "fp": [
        ("up to 512 bits", f"mul {of_bits(513)} 1 1", "the limit is 512"),
        ("odd", "mul 8 1 1", "must be odd"),
        ("below P", "mul 7 1 7", "B is out of range"),
    ],
}


def check(bench, rng):
    field = Field(bench, rng.getrandbits(rng.randint(8, 512)) | 129)
    for register in range(3):
        field.write(register, rng.randrange(field.p))
    bench.run([field.request(op, *rng.sample(range(3), 3), 1) for op in ops.MODULAR])
    field.check()
    a, b, c = (rng.getrandbits(WORD_BITS) for _ in range(3))
    bench.issue(ops.EXCHANGE, 0, c)
    assert bench.issue(ops.MADDHU, a, b) == a * b + c >> WORD_BITS
    field = test_programs.open_field(bench, 2**61 - 1)
    test_programs.start_power(field, rng.randrange(field.p), rng.getrandbits(12), digits=3)
    bench.wait()
    field.check()


def check_netlist(rng):
    with Testbench(Mpint()) as bench:
        for digits in (1, 4, 8):
            field = Field(bench, rng.getrandbits(64 * digits) | 1)
            for register in range(4):
                field.write(register, rng.randrange(field.p))
            for operation in ops.MODULAR * 3:
                bench.run([field.request(operation, *rng.sample(range(4), 3), rng.getrandbits(1))])
            field.check()
        check(bench, rng)
    test_programs.test_x25519()
