"""The fast path against Python's integers."""

import random

import pytest

from litegf.gateware.catalogue.curves import EDWARDS25519, PRIME_CURVES
from litegf.gateware.fabric.port import IDENTIFY, OPERATION_BITS, STATUS, Status
from litegf.gateware.mpint import Mpint
from litegf.gateware.mpint import operations as ops
from litegf.gateware.mpint.datapath import drain
from litegf.gateware.mpint.programs import rom
from litegf.host.testbench import Testbench

both_forms = pytest.mark.parametrize(
    "core",
    [Mpint(), pytest.param(Mpint(limb=29, dsp=False), marks=pytest.mark.long)],
    ids=["dsp", "no-dsp"],
)
every_length = pytest.mark.parametrize("digits", range(1, ops.MAX_DIGITS + 1))
SPECIAL = {ops.Form.P256: PRIME_CURVES[0].p, ops.Form.P25519: EDWARDS25519.p}
special_forms = pytest.mark.parametrize("form", SPECIAL, ids=lambda form: form.name)


def names(d, x, y):
    return d | x << 8 | y << 16


class Field:
    """The core with a modulus set, beside a model of its registers."""

    def __init__(self, bench, p, form=ops.Form.ANY):
        self.bench, self.p, self.values, self.table = bench, p, {}, {}
        digits = -(-p.bit_length() // 64)
        self.words, self.r = 2 * digits, 1 << 64 * digits
        bench.issue(ops.LENGTH, digits)
        self.write(ops.MODULUS, p)
        self.write(ops.INVERSE, -pow(p, -1, self.r) % self.r)
        if form:
            bench.issue(ops.SET_FORM, form)
        if form is ops.Form.P25519:
            self.r = 1

    def write(self, register, value):
        self.values[register] = value
        self.bench.run(
            [
                (ops.WRITE, register * 16 + i, value >> 32 * i & 0xFFFFFFFF)
                for i in range(self.words)
            ]
        )

    def check(self):
        for register, value in self.values.items():
            words = self.bench.run([(ops.READ, register * 16 + i, 0) for i in range(self.words)])
            assert sum(word << 32 * i for i, word in enumerate(words)) == value, hex(self.p)

    def request(self, operation, d, x, y, condition=0):
        values, a, b = self.values, self.values[x], self.values[y]
        entry = condition % ops.ENTRIES
        if operation is ops.RECALL and entry not in self.table:
            operation = ops.STASH
        if operation is ops.STASH:
            self.table[entry] = a
        elif operation is ops.RECALL:
            values[d] = self.table[entry]
        elif operation is ops.SELECT:
            values[d] = b if condition & 1 else a
        elif operation is not ops.SWAP:
            unit = pow(self.r, -1, self.p)
            results = {"mul": a * b * unit, "sqr": a * a * unit, "add": a + b, "sub": a - b}
            values[d] = results.get(operation.name, a) % self.p
        elif condition & 1:
            values[x], values[y] = b, a
        return operation, names(d, x, y), condition


def patterned(rng, digits):
    """Digits of all ones and all zeros make long carries."""
    return sum(
        rng.choice((0, 1, 2**64 - 1, 2**64 - 1, 2**63, rng.getrandbits(64))) << 64 * i
        for i in range(digits)
    )


def moduli(rng, digits):
    top, least = 1 << 64 * digits, 1 << 64 * (digits - 1)
    return [top - 1, least | 1, top // 2 + 1, rng.randrange(least, top) | 1] + [
        patterned(rng, digits) | least | 1 for _ in range(4)
    ]


def run_at_random(field, rng, rounds):
    for _ in range(rounds):
        # Few registers, so that operations often depend on each other and alias.
        registers = rng.sample(range(ops.REGISTERS), rng.choice((4, 4, 12)))
        for register in registers:
            edges = (0, 1, -1, -2, patterned(rng, field.words // 2), rng.randrange(field.p))
            field.write(register, rng.choice(edges) % field.p)
        program = [
            field.request(rng.choice(ops.MODULAR), *rng.choices(registers, k=3), bits)
            for bits in (rng.getrandbits(32) & ~0b01110 for _ in range(24))
        ]
        field.bench.run(program, stall=rng.choice((0, 0, 0.6)), seed=rng.getrandbits(16))
        field.check()
    assert not field.bench.errors()


@both_forms
@every_length
def test_random_operations(core, digits):
    rng = random.Random(digits)
    with Testbench(core, seed=digits) as bench:
        for p in moduli(rng, digits):
            run_at_random(Field(bench, p), rng, 12 if core.dsp else 3)


@both_forms
@special_forms
def test_random_operations_in_a_special_form(core, form):
    with Testbench(core, seed=form) as bench:
        run_at_random(Field(bench, SPECIAL[form], form), random.Random(form), 120)


@special_forms
def test_products_whose_results_are_at_the_edges_of_a_special_form(form):
    """Random ones would never need the last subtraction, nor carry through a whole digit."""
    rng, p = random.Random(form), SPECIAL[form]
    edges = [near + i for near in (0, 1024, 2**64, 2**128, 2**192) for i in range(-40, 41)]
    with Testbench(Mpint()) as bench:
        field = Field(bench, p, form)
        for result in (*edges, *range(41, 1100, 7)):
            x = rng.choice(
                (rng.getrandbits(256), 2**256 - rng.randint(1, 9), rng.getrandbits(8) + 1)
            )
            field.write(0, x)
            field.write(1, result * field.r * pow(x, -1, p) % p)
            bench.run([field.request(ops.MUL, 2, 0, 1), field.request(ops.MUL, 1, 1, 0)])
            field.check()
        for _ in range(300):
            halves = (rng.choice((0, 1, 2**32 - 1, 2**32 - 2)) << 32 * i for i in range(8))
            field.write(0, sum(halves) % p)
            bench.run([field.request(ops.SQR, 2, 0, 0), field.request(ops.MUL, 1, 0, 1)])
            field.check()


@both_forms
@special_forms
def test_a_special_form_takes_the_predicted_cycles_until_the_next_length(core, form):
    with Testbench(core) as bench:
        Field(bench, SPECIAL[form], form)
        for special in (True, False):
            for operation in (ops.MUL, ops.SQR):
                times = []
                for count in (1, 2):
                    bench.tick(8)
                    start = bench.cycles
                    bench.run([(operation, 0, 0)] * count)
                    bench.wait()
                    times.append(bench.cycles - start)
                assert times[1] - times[0] == core.cycles(operation, 256, special=special)
            bench.issue(ops.LENGTH, ops.FORM_DIGITS)


@every_length
def test_one_factor_may_fill_the_register(digits):
    rng = random.Random(digits)
    with Testbench(Mpint()) as bench:
        for p in moduli(rng, digits):
            field = Field(bench, p)
            field.write(0, field.r - 1)
            field.write(1, p - 1)
            field.write(2, min(2 * p, field.r) - 1)
            bench.run([field.request(ops.MUL, 3, 0, 1), field.request(ops.COPY, 4, 2, 2)])
            field.check()


@both_forms
@every_length
def test_cycles_are_as_predicted_for_any_values(core, digits):
    rng = random.Random(digits)
    with Testbench(core) as bench:
        for p in moduli(rng, digits)[:4]:
            field = Field(bench, p)
            for operation in ops.MODULAR:
                # Neither of the table's operations can depend on itself, so they take turns.
                chain = (
                    [ops.STASH, ops.RECALL]
                    if operation in (ops.STASH, ops.RECALL)
                    else [operation] * 2
                )
                times = []
                for count in (1, 2):
                    field.write(0, rng.randrange(p))
                    field.write(1, rng.choice((0, p - 1)))
                    start = bench.cycles
                    bench.run([(op, names(0, 0, 1), rng.getrandbits(5)) for op in chain * count])
                    bench.wait()
                    times.append(bench.cycles - start)
                assert times[1] - times[0] == 2 * core.cycles(operation, p.bit_length())


@pytest.mark.parametrize("digits", [4, 8])
def test_independent_operations_follow_without_a_gap(digits):
    core = Mpint()
    with Testbench(core) as bench:
        Field(bench, 2 ** (64 * digits) - 1)
        for operation in set(ops.MODULAR) - {ops.SWAP}:
            times = []
            for count in (8, 16):
                bench.tick(8)
                start = bench.cycles
                bench.run([(operation, names(2, 0, 1), 0)] * count)
                bench.wait()
                times.append(bench.cycles - start)
            assert times[1] - times[0] == 8 * (
                core.cycles(operation, 64 * digits) - drain(dsp=True)
            )


@both_forms
def test_every_entry_of_the_table_is_apart_from_the_others_and_the_registers(core):
    rng = random.Random(2)
    with Testbench(core) as bench:
        field = Field(bench, 2**511 + 1)
        for entry in range(ops.ENTRIES):
            register = entry % ops.REGISTERS
            field.write(register, rng.getrandbits(512))  # moves leave even these above P alone
            bench.run([field.request(ops.STASH, 0, register, register, entry)])
        for entry in rng.sample(range(ops.ENTRIES), ops.ENTRIES):
            bench.run([field.request(ops.RECALL, 7, 0, 0, entry | 32)])
            field.check()


def test_the_cpu_runs_on_while_operations_do():
    with Testbench(Mpint()) as bench:
        field = Field(bench, 2**512 - 569)
        field.write(0, 2**511)
        start, pulses = bench.cycles, bench.done_pulses
        bench.run([field.request(ops.SQR, 0, 0, 0), field.request(ops.SQR, 0, 0, 0)])
        assert bench.run([(ops.EXCHANGE, 0, 1), (ops.MADDLU, 6, 7)])[1] == 43
        assert bench.issue(STATUS) == Status.BUSY
        assert bench.cycles - start < 40
        bench.wait()
        bench.tick()
        assert bench.done_pulses == pulses + 1
        field.check()


@pytest.mark.parametrize(
    "request_",
    [
        *[(ops.LENGTH, digits, 0) for digits in (0, 9, 16, 1 << 31 | 1)],
        *[(ops.ADD, bad << shift, 0) for bad in (30, 31, 32, 128) for shift in (0, 8, 16)],
        (ops.MUL, 1 << 24, 0),
        (ops.WRITE, 512, 5),
        (ops.READ, 512, 0),
        (ops.SCALAR, 16, 0),
        (ops.RUN, len(rom().programs), 0),
        (ops.RUN, 0, 512),
    ],
)
def test_bad_arguments_change_nothing(request_):
    with Testbench(Mpint()) as bench:
        field = Field(bench, 2**127 - 1)
        field.write(0, 3**70)
        assert bench.run([request_, field.request(ops.SQR, 1, 0, 0)]) == [0, 0]
        assert bench.errors() == Status.ARGUMENT
        field.check()


@pytest.mark.parametrize("operation", [ops.MUL, ops.RUN, ops.SET_FORM])
def test_arithmetic_needs_a_length(operation):
    with Testbench(Mpint()) as bench:
        bench.issue(operation)
        assert bench.issue(STATUS) == Status.SEQUENCE


@special_forms
def test_writing_another_modulus_ends_a_form(form):
    with Testbench(Mpint()) as bench:
        field = Field(bench, SPECIAL[form], form)
        field.p, field.r = 2**256 - 189, 2**256
        field.write(ops.MODULUS, field.p)
        field.write(ops.INVERSE, pow(-field.p, -1, field.r))
        run_at_random(field, random.Random(1), 2)


def test_a_form_must_exist_and_fit_the_length():
    with Testbench(Mpint()) as bench:
        field = Field(bench, 2**127 - 1)
        bench.issue(ops.SET_FORM, ops.Form.P256)
        assert bench.errors() == Status.SEQUENCE
        run_at_random(field, random.Random(1), 1)
        field = Field(bench, 2**255 - 19)
        bench.issue(ops.SET_FORM, len(ops.Form))
        assert bench.errors() == Status.ARGUMENT
        run_at_random(field, random.Random(1), 1)


@both_forms
def test_undefined_operations_are_flagged(core):
    defined = {code for op in (*core.operations, IDENTIFY, STATUS) for code in op.codes}
    with Testbench(core) as bench:
        assert bench.issue(IDENTIFY) == core.identity
        for code in set(range(1 << OPERATION_BITS)) - defined:
            assert bench.run([(code, 1, 1), (STATUS, 0, 0)]) == [0, Status.UNDEFINED]


@both_forms
def test_survives_noise_and_reset_at_any_cycle(core):
    rng = random.Random(9)
    with Testbench(core) as bench:
        for after in range(70):
            noise = [
                (rng.randrange(0x5E, 0x80), rng.getrandbits(rng.choice((3, 9, 32))), after)
                for _ in range(20)
            ]
            bench.run(noise, stall=0.2, seed=after, patience=10_000)
            bench.interrupt([(ops.LENGTH, 2, 0), (ops.MUL, 0, 0), (ops.ADD, 0, 0)], after=after)
            assert bench.status == 0
            field = Field(bench, 2**127 - 1)
            field.write(0, rng.getrandbits(126))
            bench.run([field.request(ops.MUL, 1, 0, 0)])
            field.check()


def test_prediction_refuses_what_the_core_does():
    with pytest.raises(ValueError, match="513 bits"):
        Mpint().cycles(ops.MUL, 513)
    with pytest.raises(ValueError, match="not a modular"):
        Mpint().cycles(ops.READ, 64)
