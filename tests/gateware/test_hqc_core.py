"""The `hqc` core against tests/hqc_model.py, which gives the designers' known answers."""

import io
import random
import struct

import pytest
from amaranth.hdl import Fragment, MemoryInstance
from amaranth.sim import Simulator

from litegf.gateware.fabric.port import Status
from litegf.gateware.hqc import Hqc
from litegf.gateware.hqc import operations as ops
from litegf.gateware.hqc.operations import Verdict
from litegf.gateware.hqc.reed_muller import decoding_cycles
from litegf.host.testbench import Testbench
from tests.hqc_model import LEVELS, number, rm_decode, rm_encode

HQC_1 = LEVELS[0]
each_level = pytest.mark.parametrize("hqc", LEVELS, ids=lambda hqc: f"hqc-{hqc.level}")
each_way = pytest.mark.parametrize("way", ["port", "stream", "stalling stream"])


@pytest.fixture
def bench():
    with Testbench(Hqc()) as bench:
        yield bench
        assert not bench.errors()


def words_of(data):
    return [word for (word,) in struct.iter_unpack("<I", data + bytes(-len(data) % 4))]


def job(bench, operation, a=0, b=0, words=(), way="stream"):
    """Runs it to its end, and returns the cycles that it took."""
    start = bench.cycles
    bench.issue(operation, a, b)
    if way == "port":
        bench.run([(ops.PUT, word, 0) for word in words], patience=bench.core.wait_bound + 1)
    elif words:
        bench.exchange({"sink": words}, {}, stall=0.6 * (way != "stream"))
    bench.wait()
    return bench.cycles - start


def vector(bench, n, way="stream"):
    count, source = -(-n // 32), bench.core.streams[-1]
    if way == "port":
        words = bench.run([(ops.GET, i, 0) for i in range(count)])
    else:
        bench.issue(ops.GIVE, count)
        given = bench.exchange({}, {"source": count}, stall=0.6 * (way != "stream"))["source"]
        words = source.values(given.payloads)
        assert list(given.payloads) == source.packet(words)
    return number(struct.pack(f"<{count}I", *words))


def draw_noise(bench, hqc, random_bytes, way="stream"):
    return job(bench, ops.DRAW_NOISE, hqc.wr, words=words_of(random_bytes)[::-1], way=way)


def draw_in_order(bench, hqc, random_bytes, way="stream"):
    return job(bench, ops.DRAW_IN_ORDER, hqc.wr, words=words_of(random_bytes), way=way)


def draw_key(bench, hqc, candidates, way="stream"):
    job(bench, ops.CLEAR)
    return job(bench, ops.DRAW_KEY, hqc.w, len(candidates) // 3, words_of(candidates), way)


def check_steps(bench, rng, hqc=HQC_1, way="stream"):
    """Noise, a codeword and a dense vector add up; the sum decodes as the model says."""
    noise, symbols = rng.randbytes(4 * hqc.wr), rng.randbytes(hqc.n1)
    dense = rng.getrandbits(hqc.n) & rng.getrandbits(hqc.n)
    job(bench, ops.START, hqc.n)
    draw_noise(bench, hqc, noise, way)
    job(bench, ops.ENCODE, hqc.copies, words=[s | 0xBAD00 for s in symbols], way=way)
    words = words_of(dense.to_bytes(hqc.vector_bytes, "little"))
    job(bench, ops.ADD, len(words), words=words, way=way)
    code = number(b"".join(CODEWORDS[symbol] * hqc.copies for symbol in symbols))
    assert vector(bench, hqc.n, way) == hqc.noise_vector(io.BytesIO(noise)) ^ code ^ dense
    job(bench, ops.DECODE, hqc.copies)
    assert bench.run([(ops.GET, i, 0) for i in range(hqc.n1)]) == list(symbols)


CODEWORDS = [rm_encode(symbol, 1) for symbol in range(256)]


@each_level
@each_way
def test_the_steps_of_an_exchange(bench, hqc, way):
    check_steps(bench, random.Random(hqc.n), hqc, way)


@pytest.mark.parametrize("copies", range(1, ops.MAX_COPIES + 1))
def test_decoding_picks_the_nearest_word_and_breaks_ties_as_specified(bench, copies):
    rng, size = random.Random(copies), 16 * copies
    count = -(-ops.MIN_BITS // (8 * size))

    def codeword():
        return number(rng.choice(CODEWORDS) * copies)

    # The AND of two codewords is equally near to four.
    kinds = [codeword, lambda: rng.getrandbits(8 * size), lambda: codeword() & codeword()]
    kinds += [lambda: codeword() & codeword() ^ codeword(), lambda: 0, lambda: 256**size - 1]
    blocks = [kinds[i % len(kinds)]().to_bytes(size, "little") for i in range(count)]
    # The longest length at which no further block fits.
    job(bench, ops.START, 8 * size * (count + 1) - 1)
    job(bench, ops.ADD, 4 * copies * count, words=words_of(b"".join(blocks)))
    bench.issue(ops.DECODE, copies)
    assert 1 + bench.wait() == decoding_cycles(count)
    answers = bench.run([(ops.GET, i, 0) for i in range(count + 1)])
    assert answers == [*map(rm_decode, blocks), words_of(b"".join(blocks))[count]]


@each_way
@pytest.mark.parametrize("weight", [1, 2, 3, 75, ops.MAX_WEIGHT])
def test_noise_in_the_order_of_the_xof(bench, weight, way):
    hqc, rng = HQC_1._replace(wr=weight), random.Random(weight)
    job(bench, ops.START, hqc.n)
    for draw in (draw_in_order, draw_in_order, draw_noise):
        noise = rng.randbytes(4 * weight)
        job(bench, ops.CLEAR)
        draw(bench, hqc, noise, way)
        assert vector(bench, hqc.n) == hqc.noise_vector(io.BytesIO(noise))


@each_level
@pytest.mark.parametrize("draw", [draw_noise, draw_in_order])
def test_noise_with_repeats_and_extremes_takes_the_same_time(bench, hqc, draw):
    rng, times = random.Random(1), set()
    pool = [bytes(4), b"\xff" * 4, b"\0\0\0\x80", b"\0\0\x20\0", rng.randbytes(4)]
    for choices in (pool[:1], pool[1:2], pool, [rng.randbytes(4) for _ in range(999)]):
        noise = b"".join(rng.choices(choices, k=hqc.wr))
        job(bench, ops.START, hqc.n)
        times.add(draw(bench, hqc, noise))
        assert vector(bench, hqc.n) == hqc.noise_vector(io.BytesIO(noise))
    assert len(times) == 1


@each_level
@each_way
def test_keys_drop_what_the_specification_drops_in_the_same_time(bench, hqc, way):
    rng, times, limit = random.Random(2), set(), (1 << 24) // hqc.n * hqc.n
    edges = [0, hqc.n - 1, hqc.n, limit - 1, limit, limit - hqc.n, (1 << 24) - 1, 5, 5 + 9 * hqc.n]
    for share in (0, 0.1, 0.1):
        values = [
            rng.choice(edges) if rng.random() < share else rng.getrandbits(24)
            for _ in range((2 * hqc.w + 64) // 4 * 4)
        ]
        candidates, drops = b"".join(value.to_bytes(3, "little") for value in values), []
        stream = io.BytesIO(candidates)
        job(bench, ops.START, hqc.n)
        for _ in "yx":
            times.add(draw_key(bench, hqc, candidates, way))
            assert vector(bench, hqc.n) == hqc.key_vector(stream, drops)
        assert not share or set(drops) == {"too large", "repeated"}
        assert bench.issue(ops.VERDICT) == 0
    assert len(times) == 1 or way == "stalling stream"


def test_no_candidate_is_too_large_for_a_length_that_is_a_power_of_two(bench):
    hqc = HQC_1._replace(n=ops.MIN_BITS)
    candidates = b"".join((0xFFFFFF - i).to_bytes(3, "little") for i in range(72))
    job(bench, ops.START, hqc.n)
    draw_key(bench, hqc, candidates, "port")
    assert vector(bench, hqc.n) == hqc.key_vector(io.BytesIO(candidates), [])


@pytest.mark.parametrize(("distinct", "verdict"), [(66, 0), (65, Verdict.TOO_FEW)])
def test_the_verdict_tells_of_too_few_candidates(bench, distinct, verdict):
    job(bench, ops.START, HQC_1.n)
    values = [0] * (68 - distinct) + list(range(distinct))
    draw_key(bench, HQC_1, b"".join(value.to_bytes(3, "little") for value in values))
    assert bench.issue(ops.VERDICT) == verdict
    job(bench, ops.START, HQC_1.n)
    assert bench.issue(ops.VERDICT) == 0


@pytest.mark.parametrize(("position", "found"), [(0, 1), (32 * 552 - 1, 1), (32 * 552, 0)])
def test_a_test_finds_any_bit_in_its_words_until_the_next_start(bench, position, found):
    job(bench, ops.START, HQC_1.n)
    clean = job(bench, ops.TEST, 552)
    assert bench.issue(ops.VERDICT) == 0
    job(bench, ops.ADD, 553, words=words_of((1 << position).to_bytes(4 * 553, "little")))
    assert job(bench, ops.TEST, 552) == clean
    job(bench, ops.CLEAR)
    job(bench, ops.TEST, 553)
    assert bench.issue(ops.VERDICT) == found * Verdict.NONZERO


def test_each_job_ends_with_one_pulse_and_takes_no_word_more(bench):
    job(bench, ops.START, HQC_1.n)
    for operation, a, b, words in (
        (ops.ADD, 5, 0, 5),
        (ops.ENCODE, 3, 0, 46),
        (ops.DRAW_NOISE, 7, 0, 7),
        (ops.DRAW_IN_ORDER, 7, 0, 7),
        (ops.DRAW_KEY, 1, 8, 6),
        (ops.TEST, 1, 0, 0),
    ):
        bench.tick(3)
        pulses = bench.done_pulses
        bench.issue(operation, a, b)
        assert len(bench.exchange({"sink": [1] * 50}, {}, cycles=800)["sink"].payloads) == words
        assert bench.done_pulses == pulses + 1


def test_misuse(bench):
    def refusal(*requests):
        bench.run(requests)
        return bench.errors()

    for operation in (*ops.JOBS, ops.GET, ops.PUT, ops.VERDICT):
        assert refusal((operation, 1, 4)) == Status.SEQUENCE
    job(bench, ops.START, HQC_1.n)
    limits = {
        (ops.START,): (ops.MIN_BITS - 1, bench.core.max_bits + 1, 1 << 16 | HQC_1.n),
        (ops.ADD, ops.GIVE, ops.TEST): (0, 554, 1 << 12 | 1),
        (ops.GET,): (553, 1 << 11),
        (ops.ENCODE, ops.DECODE): (0, 8, 9),
        (ops.DRAW_NOISE, ops.DRAW_IN_ORDER, ops.DRAW_KEY): (0, 256, 257),
    }
    for operations, values in limits.items():
        for request in ((operation, a, 4) for operation in operations for a in values):
            assert refusal(request) == Status.ARGUMENT, request
    for candidates in (0, 6, 1024, 1028):
        assert refusal((ops.DRAW_KEY, 1, candidates)) == Status.ARGUMENT
    assert refusal((ops.DRAW_NOISE, 1, 0), (ops.PUT, 0, 0), (ops.PUT, 0, 0)) == Status.SEQUENCE
    bench.wait()
    bench.issue(ops.ADD, 1)
    for operation in (*ops.JOBS, ops.GET, ops.VERDICT):
        assert refusal((operation, 1, 4)) == Status.COLLISION
    bench.issue(ops.PUT, 6)
    assert bench.issue(ops.GET, 0) == 7


def test_start_drops_any_job_in_any_cycle(bench):
    rng = random.Random(3)
    for operation in ops.JOBS:
        for after in (*range(12), 30, 300):
            job(bench, ops.START, HQC_1.n)
            job(bench, ops.ADD, 553, words=[rng.getrandbits(32) for _ in range(553)])
            bench.issue(operation, 7, 8)
            bench.exchange({"sink": [rng.getrandbits(32) for _ in range(5)]}, {}, cycles=after + 1)
            job(bench, ops.START, HQC_1.n)
            assert (bench.issue(ops.VERDICT), vector(bench, HQC_1.n)) == (0, 0), (operation, after)


@pytest.mark.parametrize("bits", [ops.MIN_BITS - 1, ops.MAX_BITS + 1])
def test_a_size_out_of_range_is_refused(bits):
    with pytest.raises(ValueError, match="max_bits must be from 16384 to 65535"):
        Hqc(max_bits=bits)


def state_after(requests):
    """Every register and memory word, by Amaranth's simulator, once `start` has done its work."""
    component = Hqc(max_bits=ops.MIN_BITS).create()
    fragment, state = Fragment.get(component, None), []
    simulator = Simulator(fragment)
    simulator.add_clock(1e-6)

    def storage(fragment):
        if isinstance(fragment, MemoryInstance):
            yield from (fragment._data[i] for i in range(fragment._data.depth))
            yield from (port._data for port in fragment._read_ports)
        for statement in fragment.statements.get("sync", ()):
            yield from statement._lhs_signals()
        for child, *_ in fragment.subfragments:
            yield from storage(child)

    async def run(ctx):
        port = component.port
        ctx.set(port.response.ready, 1)
        ctx.set(component.source.ready, 1)
        start = (ops.START, ops.MIN_BITS, 0, 525)
        for operation, a, b, pause in (start, *requests, start):
            ctx.set(port.request.payload, {"op": operation.code, "a": a, "b": b})
            ctx.set(port.request.valid, 1)
            await ctx.tick().until(port.request.ready)
            ctx.set(port.request.valid, 0)
            await ctx.tick().repeat(pause + 3)
        assert ctx.get(component.status) == 0
        state.extend(ctx.get(each) for each in storage(simulator._design.fragment))

    simulator.add_testbench(run)
    simulator.run()
    return state


def test_start_leaves_nothing_of_a_secret_even_in_the_middle_of_decoding():
    def secret_work(seed):
        rng = random.Random(seed)
        for operation, a, b, words in (
            (ops.DRAW_KEY, 2, 8, 6),
            (ops.DRAW_NOISE, 2, 0, 2),
            (ops.DRAW_IN_ORDER, 2, 0, 2),
            (ops.ADD, 16, 0, 16),
        ):
            yield operation, a, b, 0
            yield from ((ops.PUT, rng.getrandbits(32), 0, 0) for _ in range(words - 1))
            yield ops.PUT, rng.getrandbits(32), 0, 60
        yield from [(ops.TEST, 4, 0, 12), (ops.GET, 3, 0, 0), (ops.GIVE, 4, 0, 20)]
        yield ops.DECODE, 1, 0, 350

    first, second = (state_after(secret_work(seed)) for seed in (1, 2))
    assert len(first) > 512 + 127 and first == second
