"""The programs at the core's port. Those of the curves and CSIDH run under their libraries too."""

import random

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from litegf.gateware.fabric.port import STATUS, Status
from litegf.gateware.mpint import Mpint
from litegf.gateware.mpint import operations as ops
from litegf.gateware.mpint.programs import curve25519, power, rom
from litegf.gateware.mpint.programs.language import ONE, OPERATION, DigitAction
from litegf.host.testbench import Testbench
from tests.gateware.mpint.test_montgomery import SPECIAL, Field, both_forms

READS_THE_SCALAR = (DigitAction.NEXT_BIT, DigitAction.NEXT_DIGIT)


def start(bench, program, scalar, count=0, flag=0):
    """`scalar` has 512 bits."""
    words = (scalar >> 32 * (ops.WORDS - 1 - i) & 0xFFFFFFFF for i in range(ops.WORDS))
    bench.run([(ops.SCALAR, i, word) for i, word in enumerate(words)])
    bench.issue(ops.RUN, rom().number(program), count | flag << ops.COUNT_BITS)


def open_field(bench, p, form=ops.Form.ANY):
    field = Field(bench, p, form)
    field.write(ONE, field.r % p)
    return field


def start_power(field, x, exponent, digits):
    field.write(power.X, x * field.r % field.p)
    start(field.bench, "power_table", 0)
    field.bench.wait()
    field.write(power.X, field.r % field.p)
    start(field.bench, "power_digits", exponent << 512 - 4 * digits, digits)
    field.values[power.X] = pow(x, exponent, field.p) * field.r % field.p


@both_forms
@pytest.mark.parametrize(
    ("p", "form", "digits"),
    [(2**61 - 1, ops.Form.ANY, 128), (2**511 + 111, ops.Form.ANY, 3), (7, ops.Form.ANY, 0)]
    + [(p, form, 9) for form, p in SPECIAL.items()],
    ids=["one-digit", "eight-digits", "no-exponent", "P256", "P25519"],
)
def test_power(core, p, form, digits):
    rng = random.Random(digits)
    with Testbench(core) as bench:
        field = open_field(bench, p, form)
        start_power(field, rng.randrange(p), rng.getrandbits(4 * digits), digits)
        bench.wait()
        field.check()
        assert not bench.errors()


def test_x25519():
    rng = random.Random(1)
    key, u = rng.getrandbits(251) << 3 | 1 << 254, rng.getrandbits(255)
    peer = X25519PublicKey.from_public_bytes(u.to_bytes(32, "little"))
    secret = X25519PrivateKey.from_private_bytes(key.to_bytes(32, "little")).exchange(peer)
    with Testbench(Mpint()) as bench:
        field = open_field(bench, 2**255 - 19, ops.Form.P25519)
        field.write(curve25519.U, u)
        field.write(curve25519.A24, 121665)
        start(bench, "x25519", (key ^ key >> 1) << 257)
        assert bench.wait() < 57_000
        field.values[curve25519.X] = int.from_bytes(secret, "little")
        field.check()


@pytest.mark.parametrize("program", rom().programs)
def test_cycles_depend_on_no_value_and_no_bit_of_the_scalar(program):
    rng, times = random.Random(2), set()
    with Testbench(Mpint()) as bench:
        field = open_field(bench, SPECIAL[ops.Form.P25519], ops.Form.P25519)
        for scalar in (0, 2**512 - 1, rng.getrandbits(512)):
            for register in range(ONE):
                field.write(register, scalar * rng.getrandbits(8) % field.p)
            start(bench, program, scalar, count=3, flag=1)
            times.add(bench.wait())
    assert len(times) == 1


@pytest.mark.parametrize("program", rom().programs)
def test_a_program_keeps_the_rules_of_its_language(program):
    previous = None
    for word in rom().trace(program, count=2, flag=1):
        action, d = (word >> f.offset & (1 << f.width) - 1 for _, f in [*OPERATION][:2])
        assert not (action in READS_THE_SCALAR and previous in READS_THE_SCALAR)
        assert d < ONE
        previous = action


def test_the_rom_fits_half_a_block_ram():
    assert len(rom().words) <= 512 and rom().layout.size <= 36


def test_a_running_program_has_the_fast_path_to_itself():
    with Testbench(Mpint()) as bench:
        field = open_field(bench, 2**127 - 1)
        start_power(field, 3, 5**50, 32)
        pulses = bench.done_pulses
        for operation in set(ops.OPERATIONS) - set(ops.INSTRUCTIONS):
            answers = bench.run([(operation, 1, 1), (STATUS, 0, 0)])
            assert answers[0] == 0
            assert answers[1] & ~Status.SEQUENCE == Status.BUSY | Status.COLLISION
        assert bench.run([(ops.EXCHANGE, 0, 1), (ops.MADDLU, 6, 7)])[1] == 43
        bench.wait()
        bench.tick()
        assert bench.done_pulses == pulses + 1
        field.check()


def test_a_reset_ends_a_program():
    with Testbench(Mpint()) as bench:
        for after in range(0, 120, 7):
            start_power(open_field(bench, 2**61 - 1), 3, 77, 2)
            bench.tick(after)
            bench.reset()
            assert bench.status == 0
            field = open_field(bench, 2**127 - 1)
            start_power(field, 5, 0xC3, 2)
            bench.wait()
            field.check()
