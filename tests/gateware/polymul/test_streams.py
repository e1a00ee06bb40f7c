import random

import pytest

from litegf.gateware.fabric.port import STATUS, Status
from litegf.gateware.fabric.read_queue import PLACES
from litegf.gateware.polymul import Memory, Mode
from litegf.gateware.polymul import operations as ops
from litegf.host import gf2x


def word_bytes(bench):
    return bench.core.streams[0].width // 8


def words_of(bench, data):
    size = word_bytes(bench)
    return [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)]


def take(bench, count, **options):
    return bench.exchange({}, {"source": count}, **options)["source"]


@pytest.mark.parametrize("stall", [0, 0.5])
def test_a_transfer_moves_its_words_and_no_others(bench, stall):
    rng, size, source = random.Random(stall), word_bytes(bench), bench.core.streams[1]
    expected = bytearray(rng.randbytes(bench.core.window.size))
    bench.write(0, bytes(expected))
    words = len(expected) // size
    spans = [sorted(rng.choices(range(words), k=2)) for _ in range(4)]
    for first, last in [(0, words - 1), (0, 0), (words - 1, words - 1), *spans]:
        count = last + 1 - first
        expected[first * size : (last + 1) * size] = data = rng.randbytes(count * size)
        assert bench.run([(ops.RECEIVE, first, last), (ops.MOVING, 0, 0)]) == [1, 1]
        offered = {"sink": [*words_of(bench, data), 1]}
        moved = bench.exchange(offered, {}, stall=stall, cycles=4 * count + 50)["sink"]
        assert (len(moved.payloads), bench.issue(ops.MOVING)) == (count, 0)
        assert bench.read(0, len(expected)) == expected

        assert bench.issue(ops.SEND, first, last) == 1
        moved = take(bench, count + 1, stall=stall, cycles=4 * count + 50)
        assert list(moved.payloads) == source.packet(words_of(bench, data))


def test_both_streams_move_a_word_a_cycle(small):
    small.issue(ops.RECEIVE, 0, 99)
    cycles = small.exchange({"sink": range(100)}, {})["sink"].cycles
    assert cycles[-1] - cycles[0] == 99
    small.issue(ops.SEND, 0, 99)
    cycles = take(small, 100).cycles
    assert cycles[-1] - cycles[0] == 99


def test_a_product_with_no_use_of_the_window(small):
    rng, bits, size = random.Random(1), 1024, word_bytes(small)
    a, b = rng.randbytes(bits // 8), rng.randbytes(bits // 8)

    def span(memory):
        first = small.core.offset(memory) // size
        return first, first + len(a) // size - 1

    for memory, data in ((Memory.A, a), (Memory.B, b)):
        small.issue(ops.RECEIVE, *span(memory))
        small.exchange({"sink": words_of(small, data)}, {})
    small.run([(ops.LENGTH, bits, 0), (ops.MULTIPLY, Mode.CYCLIC, 0)])
    small.wait()
    small.issue(ops.SEND, *span(Memory.RESULT))
    product = gf2x.multiply_cyclic(*(int.from_bytes(x, "little") for x in (a, b)), bits)
    words = small.core.streams[1].values(take(small, len(a) // size).payloads)
    assert words == words_of(small, product.to_bytes(len(a), "little"))
    assert not small.errors()


@pytest.mark.parametrize("operation", [ops.RECEIVE, ops.SEND], ids=lambda op: op.name)
def test_a_refused_transfer_returns_0_and_raises_a_flag(small, operation):
    words = small.core.window.size // word_bytes(small)
    for span in [(1, 0), (0, words), (words, words), (0, 1 << 31)]:
        requests = [(operation, *span), (STATUS, 0, 0), (ops.MOVING, 0, 0)]
        assert small.run(requests) == [0, Status.ARGUMENT, 0]
    small.run([(ops.LENGTH, 2000, 0), (ops.MULTIPLY, 0, 0)])
    assert (small.issue(operation, 0, 9), small.errors()) == (0, Status.COLLISION)


@pytest.mark.parametrize("closer", [(ops.STOP, 0, 0), (ops.LENGTH, 8, 0), (ops.WIPE, 0, 0)])
def test_an_open_transfer_keeps_other_work_out_until_it_is_closed(small, closer):
    small.run([(ops.LENGTH, 100, 0), (ops.RECEIVE, 0, 9)])
    for request in [(ops.MULTIPLY, 0, 0), (ops.SET_BIT, 0, 0), (ops.SEND, 0, 0)]:
        assert small.run([request, (STATUS, 0, 0), (ops.MOVING, 0, 0)]) == [0, Status.COLLISION, 1]
    small.write(0, b"1234")
    assert small.errors() == Status.COLLISION
    assert small.run([closer, (ops.MOVING, 0, 0)]) == [0, 0]
    assert not small.exchange({"sink": [1]}, {}, cycles=20)["sink"].payloads
    small.wait()
    assert (small.multiply(3, 5, 100), small.errors()) == (15, 0)


def test_a_closed_transfer_leaves_the_words_that_it_had_offered(small):
    small.write(0, bytes(range(64)))
    small.issue(ops.SEND, 0, 15)
    small.tick(20)
    small.issue(ops.STOP)
    words = small.core.streams[1].values(take(small, 16, cycles=50).payloads)
    assert words == words_of(small, bytes(range(4 * PLACES)))


def b_span(bench, count):
    first = bench.core.offset(Memory.B) // word_bytes(bench)
    return first, first + count - 1


@pytest.mark.parametrize("stall", [0, 0.8, 0.97])
def test_a_product_follows_a_transfer_into_b(bench, stall):
    rng, size = random.Random(stall), word_bytes(bench)
    for mode in map(Mode, range(4)):
        bits = rng.randint(2, min(bench.core.max_bits, 16_000))
        count = -(-bits // (8 * size))
        a, b = rng.getrandbits(bits), rng.getrandbits(8 * size * count)
        bench.write(0, rng.randbytes(bench.core.window.size))
        bench.load(Memory.A, a, bits)
        bench.load(Memory.RESULT, 0, 2 * bits)
        bench.run([(ops.LENGTH, bits, 0), (ops.RECEIVE, *b_span(bench, count))])
        bench.issue(ops.MULTIPLY, mode | Mode.FOLLOW)
        words = words_of(bench, b.to_bytes(size * count, "little"))
        bench.exchange({"sink": words}, {}, stall=stall)
        bench.wait(bench.core.cycles(bits, mode))
        b %= 1 << bits
        if Mode.CYCLIC in mode:
            assert bench.fetch(Memory.RESULT, bits) == gf2x.multiply_cyclic(a, b, bits)
        else:
            assert bench.fetch(Memory.RESULT, 2 * bits - 1) == gf2x.multiply(a, b)
        assert [bench.fetch(memory, bits) for memory in (Memory.A, Memory.B)] == [a, b]
        assert bench.issue(ops.CYCLES) == bench.core.cycles(bits, mode)


def test_a_transfer_that_keeps_ahead_costs_a_product_no_cycle(small):
    small.run([(ops.LENGTH, 2048, 0), (ops.RECEIVE, *b_span(small, 64))])
    small.issue(ops.MULTIPLY, Mode.CYCLIC | Mode.FOLLOW)
    start = small.cycles
    small.exchange({"sink": range(64)}, {}, stall=0.5)
    small.wait()
    assert small.cycles - start <= small.core.cycles(2048)


def test_a_product_follows_no_other_transfer_and_ends_once_its_own_is_stopped(small):
    first, last = b_span(small, 64)
    small.issue(ops.LENGTH, 2048)
    others = [(ops.RECEIVE, first - 1, last), (ops.RECEIVE, first, last + 1)]
    for transfer in [*others, (ops.SEND, first, last)]:
        small.run([transfer, (ops.MULTIPLY, Mode.FOLLOW, 0), (ops.STOP, 0, 0)])
        assert small.errors() == Status.COLLISION
    small.run([(ops.RECEIVE, first, last), (ops.MULTIPLY, Mode.FOLLOW, 0)])
    small.tick(2 * small.core.cycles(2048))
    assert small.status == Status.BUSY
    small.issue(ops.STOP)
    small.wait(small.core.cycles(2048))
