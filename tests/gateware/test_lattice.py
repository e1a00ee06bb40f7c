"""Each order of `lattice` against kyber-py's and dilithium-py's polynomials."""

import random
import struct

import pytest
from dilithium_py.polynomials.polynomials import PolynomialRing as DsaRing
from dilithium_py.utilities.utils import high_bits
from kyber_py.polynomials.polynomials import PolynomialRing as KemRing

from litegf.gateware.fabric.port import Status, name_registers
from litegf.gateware.lattice import Lattice
from litegf.gateware.lattice import operations as ops
from litegf.gateware.lattice.rings import COEFFICIENTS, DSA, KEM
from litegf.host.testbench import Testbench

ORACLES = {KEM: KemRing(), DSA: DsaRing()}
either_ring = pytest.mark.parametrize("ring", [KEM, DSA], ids=["kem", "dsa"])


def packed(fields, bits):
    return sum(field << bits * i for i, field in enumerate(fields)).to_bytes(32 * bits, "little")


def words_of(data):
    return [word for (word,) in struct.iter_unpack("<I", data)]


def some(ring, rng):
    """Random coefficients, and those at which a reduction turns."""
    q = ring.modulus
    edges = [0, 1, q - 1, q - 2, q // 2, q // 2 + 1]
    return [rng.choice([rng.randrange(q), rng.choice(edges)]) for _ in range(COEFFICIENTS)]


class Polynomials:
    def __init__(self, bench, ring, stall=0.0):
        self.bench, self.ring, self.stall = bench, ring, stall

    def order(self, operation, d, s=0, t=0, b=0):
        self.bench.issue(operation, name_registers(d, s, t) | (self.ring is DSA) << ops.DSA_BIT, b)

    def take(self, operation, d, bits, data, b=0):
        self.order(operation, d, bits, len(data) // 4, b)
        self.bench.exchange({"sink": words_of(data)}, {}, stall=self.stall)

    def give(self, d, bits, b=0):
        self.order(ops.GIVE, d, bits, b=b)
        payloads = self.bench.exchange({}, {"source": 8 * bits}, stall=self.stall)["source"][0]
        source = self.bench.core.streams[1]
        words = source.values(payloads)
        assert list(payloads) == source.packet(words)
        return struct.pack(f"<{len(words)}I", *words)

    def __setitem__(self, d, coefficients):
        self.take(ops.UNPACK, d, self.ring.most_bits, packed(coefficients, self.ring.most_bits))

    def __getitem__(self, d):
        bits = self.ring.most_bits
        number = int.from_bytes(self.give(d, bits), "little")
        return [number >> bits * i & (1 << bits) - 1 for i in range(COEFFICIENTS)]

    def verdict(self):
        self.bench.wait()
        return self.bench.issue(ops.VERDICT)

    def reduced(self, polynomial):
        return [each % self.ring.modulus for each in polynomial.coeffs]


@pytest.fixture
def bench():
    with Testbench(Lattice()) as bench:
        yield bench
        assert not bench.errors()


def check_product(bench, ring, rng):
    """a b + c, by way of the transform, in any slots."""
    core, oracle = Polynomials(bench, ring), ORACLES[ring]
    a, b, c = (some(ring, rng) for _ in range(3))
    x, y, z = rng.sample(range(0, ring.slots, 2), 3)
    y, z = y + rng.getrandbits(1), z + rng.getrandbits(1)
    core[x], core[y], core[z] = a, b, c
    for slot in (x, y, z):
        core.order(ops.TRANSFORM, slot)
    a, b, c = (oracle(each).to_ntt() for each in (a, b, c))
    assert core[x] == core.reduced(a)
    if ring is KEM:
        core.order(ops.TWIST, x + 1, t=x)
    core.order(ops.SCALE, ops.FACTOR, ops.ZERO, y, 1)
    core.order(ops.MULTIPLY, y, z, x)
    core.order(ops.MULTIPLY, z, ops.ZERO, x)
    assert (core[y], core[z]) == (core.reduced(a * b + c), core.reduced(a * b))
    core.order(ops.INVERT, y)
    core.order(ops.SCALE, y, ops.ZERO, y, pow(ring.cells, -1, ring.modulus))
    assert core[y] == core.reduced((a * b + c).from_ntt())


@either_ring
def test_products(bench, ring):
    for seed in range(8):
        check_product(bench, ring, random.Random(seed))


@either_ring
def test_scaled_sums(bench, ring):
    core, rng, q = Polynomials(bench, ring), random.Random(1), ring.modulus
    for factor in [0, 1, q - 1, *(rng.randrange(q) for _ in range(30))]:
        d, (s, t) = rng.randrange(4), rng.sample(range(4), 2)
        core[s], core[t] = a, b = some(ring, rng), some(ring, rng)
        core.order(ops.SCALE, d, s, t, factor)
        assert core[d] == [(x + factor * y) % q for x, y in zip(a, b, strict=True)]


@pytest.mark.parametrize("bits", [1, 4, 5, 10, 11])
def test_every_coefficient_compresses_and_decompresses(bench, bits):
    core = Polynomials(bench, KEM)
    for start in range(0, KEM.modulus, COEFFICIENTS):
        core[0] = values = [(start + i) % KEM.modulus for i in range(COEFFICIENTS)]
        core.order(ops.COMPRESS, 1, ops.ZERO, 0, 1 << bits)
        compressed = ORACLES[KEM](values).compress(bits)
        assert core[1] == compressed.coeffs
        data = core.give(1, bits)
        assert data == compressed.encode(bits)
        core.take(ops.DECOMPRESS, 2, bits, data, KEM.modulus << ops.DECOMPRESS_SHIFT - bits)
        assert core[2] == compressed.decompress(bits).coeffs


@pytest.mark.parametrize("steps", [16, 44, 1023])
def test_high_bits_turn_where_the_standard_turns(bench, steps):
    core, q = Polynomials(bench, DSA), DSA.modulus
    step = (q - 1) // steps
    values = [(k * step // 2 + near) % q for k in range(2 * steps + 1) for near in range(-2, 3)]
    for start in range(0, len(values), COEFFICIENTS):
        core[0] = chunk = (values + values)[start : start + COEFFICIENTS]
        if steps == 1023:
            core.order(ops.ROUND, 0, ops.ZERO, 0, steps)
            assert core[0] == ORACLES[DSA](chunk).power_2_round(13)[0].coeffs
        else:
            core.order(ops.COMPRESS, 0, ops.ZERO, 0, steps)
            assert core[0] == [high_bits(value, step, q) for value in chunk]


@either_ring
@pytest.mark.parametrize("stall", [0, 0.5, 0.95])
def test_fields_of_every_width_pass_both_ways(bench, ring, stall):
    core, rng = Polynomials(bench, ring, stall), random.Random(2)
    for bits in range(1, ring.modulus.bit_length()):
        fields = [rng.getrandbits(bits) for _ in range(COEFFICIENTS)]
        for offset in (0, 1 << bits - 1):
            core.take(ops.UNPACK, 3, bits, packed(fields, bits), offset)
            assert core[3] == [(offset - y if offset else y) % ring.modulus for y in fields]
            assert core.give(3, bits, offset) == packed(fields, bits)
    assert core.verdict() == 0


@pytest.mark.parametrize("place", [0, 1, 254, 255])
def test_fields_out_of_range_are_reported(bench, place):
    def one(value):
        return [value * (i == place) for i in range(COEFFICIENTS)]

    core = Polynomials(bench, KEM)
    for value in (KEM.modulus - 1, KEM.modulus, 4095):
        core[0] = one(value)
        assert core.verdict() == ops.Verdict.OUT_OF_RANGE * (value >= KEM.modulus)
        assert core[0] == one(value % KEM.modulus)
    core = Polynomials(bench, DSA)
    for value in (4, 5):
        core.take(ops.UNPACK, 0, 3, packed(one(value), 3), 2)
        assert core.verdict() == ops.Verdict.OUT_OF_RANGE * (value > 4)


@either_ring
@pytest.mark.parametrize("bound", [0, 1, 1000])
def test_check_finds_one_coefficient_past_the_bound(bench, ring, bound):
    core = Polynomials(bench, ring)
    for place in (0, 1, 255):
        for value in (bound, -bound, bound + 1, -bound - 1, ring.modulus // 2):
            core[5] = [value % ring.modulus * (i == place) for i in range(COEFFICIENTS)]
            core.order(ops.CHECK, 5, b=bound)
            assert core.verdict() == ops.Verdict.LARGE * (abs(value) > bound)


@pytest.mark.parametrize("stall", [0, 0.5])
def test_samplers(bench, stall):
    rng = random.Random(3)
    core, oracle = Polynomials(bench, KEM, stall), ORACLES[KEM]
    for eta in (2, 3):
        core.take(ops.BINOMIAL, 0, 2 * eta, data := rng.randbytes(64 * eta), eta)
        assert core[0] == core.reduced(oracle.cbd(data, eta))
    data = packed([KEM.modulus, KEM.modulus - 1], 12)[:3] + rng.randbytes(837)
    core.take(ops.UNIFORM, 1, 12, data)
    assert core[1] == oracle.ntt_sample(data).coeffs

    core = Polynomials(bench, DSA, stall)
    fields = [DSA.modulus, DSA.modulus - 1, *(rng.getrandbits(24) for _ in range(298))]
    core.take(ops.UNIFORM, 1, 24, b"".join(each.to_bytes(3, "little") for each in fields))
    assert core[1] == [y % 2**23 for y in fields if y % 2**23 < DSA.modulus][:COEFFICIENTS]
    data = rng.randbytes(484)
    halves = [half for byte in data for half in (byte & 15, byte >> 4)]
    wanted = {2: [2 - y % 5 for y in halves if y < 15], 4: [4 - y for y in halves if y < 9]}
    for eta, samples in wanted.items():
        core.take(ops.BOUNDED, 2, 4, data, eta)
        assert core[2] == [each % DSA.modulus for each in samples[:COEFFICIENTS]]
    assert core.verdict() == 0
    core.take(ops.BOUNDED, 2, 4, b"\xf0" + bytes(127), 2)
    assert core.verdict() == ops.Verdict.TOO_FEW


def test_the_port_moves_words_too(bench):
    core, words = Polynomials(bench, KEM), words_of(random.Random(4).randbytes(32 * 5))
    assert bench.issue(ops.PUT, 1) == 0
    core.order(ops.UNPACK, 0, 5, len(words))
    core.order(ops.PACK, 0, 5)
    for word in words:
        assert any(bench.issue(ops.PUT, word) for _ in range(1000))
    for word in words:
        assert any(bench.issue(ops.PROGRESS) >> ops.WORD_WAITS_BIT for _ in range(100))
        assert bench.issue(ops.GET) == word
    assert bench.issue(ops.GET) == 0
    assert bench.errors() == Status.SEQUENCE


def test_the_queue_takes_as_many_orders_as_it_says(bench):
    core = Polynomials(bench, KEM)
    core[0] = [1] * COEFFICIENTS
    bench.wait()
    core.order(ops.UNPACK, 1, 1, 8)
    for _ in range(ops.QUEUE_PLACES):
        core.order(ops.SCALE, 1, 1, 0, 1)
    assert (bench.issue(ops.PROGRESS), bench.errors()) == (ops.QUEUE_PLACES, 0)
    core.order(ops.SCALE, 1, 1, 0, 1)
    assert bench.errors() == Status.COLLISION
    pulses = bench.done_pulses
    bench.exchange({"sink": [0] * 8}, {})
    bench.wait()
    bench.tick(2)
    assert bench.done_pulses == pulses + 1
    assert core[1] == [ops.QUEUE_PLACES] * COEFFICIENTS


@pytest.mark.parametrize(
    ("ring", "operation", "operands"),
    [
        (KEM, ops.TRANSFORM, (ops.FACTOR,)),
        (KEM, ops.SCALE, (33,)),
        (KEM, ops.SCALE, (0, 33)),
        (KEM, ops.SCALE, (0, 0, 32)),
        (KEM, ops.SCALE, (0, 0, 0, KEM.modulus)),
        (KEM, ops.SCALE, (0, 0, 0, 1 << 31)),
        (KEM, ops.MULTIPLY, (0, 0, 1)),
        (KEM, ops.MULTIPLY, (3, 0, 2)),
        (KEM, ops.UNPACK, (0, 0, 8)),
        (KEM, ops.UNPACK, (0, 13, 8)),
        (KEM, ops.UNPACK, (0, 1, 0)),
        (KEM, ops.DECOMPRESS, (0, 12, 96, 1)),
        (KEM, ops.BINOMIAL, (0, 4, 32, 3)),
        (DSA, ops.BOUNDED, (0, 4, 32, 3)),
        (DSA, ops.INVERT, (DSA.slots,)),
        (DSA, ops.TWIST, (0,)),
        (DSA, ops.GIVE, (0, 25)),
        (DSA, ops.CHECK, (0, 0, 0, DSA.modulus)),
        (DSA, ops.ROUND, (0, 0, 0, 4096)),
    ],
)
def test_a_bad_order_is_refused(bench, ring, operation, operands):
    bench.wait()
    Polynomials(bench, ring).order(operation, *operands)
    bench.tick(3)
    assert bench.status == Status.ARGUMENT
    bench.errors()


@either_ring
def test_wipes_and_resets_leave_zeros(bench, ring):
    core, rng = Polynomials(bench, ring), random.Random(5)
    for last in (0, 5, ring.slots - 1, None):
        for slot in (*range(ring.slots), ops.FACTOR):
            core[slot] = some(ring, rng)
        bench.wait()
        if last is None:
            bench.reset()
        else:
            core.order(ops.WIPE, last)
        assert not any(any(core[slot]) for slot in range(ring.slots if last is None else last + 1))
        core[0] = [1] * COEFFICIENTS
        core.order(ops.MULTIPLY, 2, ops.ZERO, 0)
        assert not any(core[2])


@either_ring
def test_no_order_takes_longer_for_one_secret_than_for_another(bench, ring):
    core, times = Polynomials(bench, ring), set()
    for byte in (0x00, 0x5A, 0xFF):
        bench.wait()
        start = bench.cycles
        core.take(ops.BOUNDED, 0, 4, bytes([byte]) * 484, 4)
        core.take(ops.UNIFORM, 1, 12, bytes([byte]) * 840)
        core.take(ops.BINOMIAL, 1, 4, bytes([byte]) * 128, 2)
        core.take(ops.UNPACK, 2, 12, bytes([byte]) * 384)
        for operation in (ops.TRANSFORM, ops.MULTIPLY, ops.COMPRESS, ops.INVERT, ops.CHECK):
            core.order(operation, 2, 1, 0, 16)
        core.give(2, 10)
        times.add(bench.cycles - start)
    assert len(times) == 1
