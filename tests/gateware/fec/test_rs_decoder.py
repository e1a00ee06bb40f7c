"""The Reed-Solomon decoder gives what a bounded-distance decoder gives, and takes no pauses."""

import itertools
import random

import galois
import numpy as np
import pytest

from litegf.host.testbench import Testbench
from tests.gateware.fec.rs_oracle import Oracle
from tests.gateware.fec.units import Block, Unit, check_decoder, decoded, interleave
from tests.proofs.marks import long

DEFAULT = Unit(text="g709")
# Not folded at all, and small enough to try every word.
TINY = Unit(text="n=7,k=3,poly=b,fcr=1", erasures=True, keep_parity=True)
QUICK = [DEFAULT, TINY, Unit(text="n=29,k=24,poly=25,fcr=30,prim=3,gen=6", depth=3)]
LONG = [
    Unit(text="g709", erasures=True),
    Unit(text="g709", keep_parity=True),
    Unit(text="ccsds"),
    Unit(text="ccsds", depth=5, keep_parity=True),
    Unit(text="ccsds", depth=2, erasures=True),
    Unit(text="kp4"),
    Unit(text="n=204,k=188,poly=11d", depth=8),
    Unit(text="n=15,k=11,poly=13", depth=16),
    Unit(text="n=256,k=250,poly=211", keep_parity=True),
    Unit(text="n=1500,k=1493,poly=1053,fcr=4000,prim=11"),
    Unit(text="n=60,k=40,poly=11b,gen=3,fcr=1", erasures=True),
    Unit(text="n=63,k=20,poly=43"),
    Unit(text="n=15,k=11,poly=13", keep_parity=True),
    Unit(text="n=15,k=9,poly=19,fcr=5,prim=2", depth=4, erasures=True, keep_parity=True),
    Unit(text="n=7,k=1,poly=d", depth=2, keep_parity=True),
    Unit(text="n=7,k=6,poly=b"),
    Unit(text="n=2,k=1,poly=b", erasures=True, keep_parity=True),
]
each_unit = pytest.mark.parametrize("unit", [*QUICK, *map(long, LONG)], ids=str)


def received(unit, oracle, rng, *, rows=None, errors=None):
    """A block whose words have up to two errors too many, unless `errors` says how many."""
    code, words, flagged = unit.code, [], set()
    rows = rows or rng.choice([code.n, rng.randint(code.parity_symbols + 1, code.n)])
    for column in range(unit.depth):
        word = oracle.encode(
            [rng.randint(0, code.order) for _ in range(rows - code.parity_symbols)]
        )
        erasures = rng.choice([0, rng.randint(0, code.parity_symbols + 1)]) * unit.erasures
        most = (code.parity_symbols - erasures) // 2 + 2
        places = rng.sample(range(rows), rows)
        for place in places[:erasures]:
            word[place] ^= rng.choice([0, rng.randint(1, code.order)])
            flagged.add(place * unit.depth + column)
        for place in places[erasures:][: rng.randint(0, most) if errors is None else errors]:
            word[place] ^= rng.randint(1, code.order)
        words.append(word)
    return Block(interleave(words), frozenset(flagged))


def noise(unit, rng, length):
    symbols = [rng.randint(0, unit.code.order) for _ in range(length)]
    return Block(symbols, frozenset(rng.sample(range(length), length // 4 * unit.erasures)))


def blocks_for(unit, symbols):
    return max(8, symbols // (unit.code.n * unit.depth))


@each_unit
@pytest.mark.parametrize("stalls", [(0, 0), (0.3, 0.3), (0, 0.8), (0.8, 0)], ids=str)
def test_it_agrees_with_reedsolo_on_both_sides_of_the_radius(unit, stalls):
    rng, oracle = random.Random(str(stalls)), Oracle(unit.code)
    blocks = [received(unit, oracle, rng) for _ in range(blocks_for(unit, 8000))]
    with Testbench(unit, seed=rng.getrandbits(16)) as bench:
        check_decoder(
            bench, oracle, blocks, stall=dict(zip(("sink", "source"), stalls, strict=True))
        )


@each_unit
def test_full_words_go_in_with_no_gap_at_every_error_count(unit):
    code, rng, oracle = unit.code, random.Random(2), Oracle(unit.code)
    counts = [*range(code.radius + 3), *[code.radius] * 12]
    blocks = [received(unit, oracle, rng, rows=code.n, errors=errors) for errors in counts]
    with Testbench(unit) as bench:
        taken, given = check_decoder(bench, oracle, blocks)
    assert taken.cycles[-1] - taken.cycles[0] == len(taken.cycles) - 1
    length, size, latency = (
        code.n * unit.depth,
        len(given.cycles) // len(blocks),
        unit.bare().latency,
    )
    ends = taken.cycles[length - 1 :: length]
    assert list(given.cycles) == [end + latency + i for end in ends for i in range(size)]


@each_unit
def test_a_shortened_word_takes_its_length_or_the_solvers_time(unit):
    code, rng, oracle = unit.code, random.Random(3), Oracle(unit.code)
    with Testbench(unit) as bench:
        for rows in (code.parity_symbols + 1, max(code.n - 1, code.parity_symbols + 1)):
            _, given = check_decoder(bench, oracle, [received(unit, oracle, rng, rows=rows)] * 12)
            starts = given.cycles[:: len(given.cycles) // 12]
            assert starts[-1] - starts[-5] == 4 * unit.depth * max(
                rows, unit.bare().min_word_cycles
            )


@each_unit
@pytest.mark.parametrize("stall", [0, 0.4])
def test_a_block_of_a_bad_length_is_flagged_and_the_next_is_right(unit, stall):
    rng, oracle = random.Random(4), Oracle(unit.code)
    full, parity = unit.code.n * unit.depth, unit.code.parity_symbols * unit.depth
    lengths = [1, 1, 2, parity - 1, parity, parity + 1, full - 1, full + 1, 2 * full, 9 * full + 1]
    blocks = []
    for length in filter(None, lengths):
        # Zeros are a codeword at any length, so only the length can fail them.
        blocks += [noise(unit, rng, length), Block([0] * length), received(unit, oracle, rng)]
    with Testbench(unit) as bench:
        check_decoder(bench, oracle, blocks + [Block([1])] * 20, stall=stall)


@each_unit
def test_a_reset_in_any_cycle_leaves_nothing_behind(unit):
    rng, oracle = random.Random(5), Oracle(unit.code)
    full = unit.code.n * unit.depth
    lost = unit.payloads([noise(unit, rng, n) for n in (full, full + 3, full - 1, full, full)])
    block = received(unit, oracle, rng, errors=unit.code.radius)
    payloads, owed = unit.payloads([block]), decoded(unit, oracle, block)
    span = 2 * full + unit.bare().latency
    with Testbench(unit) as bench:
        for cycles in range(1, span, 1 + span // 400):
            bench.exchange({"sink": lost}, {"source": len(lost)}, cycles=cycles)
            bench.reset()
            given = bench.exchange({"sink": payloads}, {"source": len(owed)})["source"]
            assert list(given.payloads) == owed, cycles


def decode_all(bench, words, erased=0):
    """The fields of what comes out for an array of words, each as such an array."""
    sink, source = bench.core.streams
    payloads = (words | erased << sink.width).astype(np.uint64)
    payloads[:, -1] |= np.uint64(1 << sink.layout["last"].offset)
    each = words.shape[1] - (0 if bench.core.keep_parity else bench.core.code.parity_symbols)
    moved = bench.exchange({"sink": payloads.tobytes()}, {"source": len(words) * each})
    given = np.frombuffer(moved["source"].payloads, np.int64).reshape(-1, each)
    return {name: given >> f.offset & (1 << f.width) - 1 for name, f in source.layout}


def every_word(code, length):
    return np.indices([code.order + 1] * length, np.int8).reshape(length, -1).T.astype(np.int64)


def check_against_every_codeword(bench, words, erased):
    """The reference here tries every codeword, so it depends on no decoder."""
    code, length = bench.core.code, words.shape[1]
    oracle = Oracle(code)
    owed, found = words.copy(), np.zeros(len(words), bool)
    allowed = (code.parity_symbols - erased.sum()) // 2
    trusted = np.ascontiguousarray(words[:, erased == 0].T, np.int8)
    for data in every_word(code, length - code.parity_symbols):
        codeword = np.array(oracle.encode(data.tolist()), np.int8)
        near = (trusted != codeword[erased == 0, None]).sum(axis=0, dtype=np.int8) <= allowed
        owed[near], found[near] = codeword, True
    given = decode_all(bench, words, erased)
    assert (given["data"] == owed).all()
    assert (given["failed"] == ~found[:, None]).all()
    assert (given["errors"] == (owed != words).sum(axis=1)[:, None]).all()


@pytest.mark.parametrize("length", [5, 6, long(7)])
def test_every_syndrome_of_a_small_code_with_every_set_of_erasures(length):
    """The decoder is linear, so a codeword plus any parity stands for every error pattern."""
    code = TINY.code
    words = np.tile(Oracle(code).encode([5, 1, 6][: length - 4]), (8**4, 1))
    words[:, -4:] ^= every_word(code, 4)
    with Testbench(TINY) as bench:
        for erased in itertools.product((0, 1), repeat=length):
            check_against_every_codeword(bench, words, np.array(erased))


@pytest.mark.long
@pytest.mark.parametrize("unit", [TINY, Unit(text=TINY.text, keep_parity=True)], ids=str)
def test_every_word_of_a_small_code(unit):
    with Testbench(unit) as bench:
        check_against_every_codeword(bench, every_word(unit.code, 7), np.zeros(7, np.int64))


@pytest.mark.parametrize("unit", [DEFAULT, long(Unit(text="n=204,k=188,poly=11d"))], ids=str)
def test_a_root_in_the_part_shortened_away_is_a_failure(unit):
    """Such a word is within the radius of a longer codeword, but of none of its own length."""
    code, rng, oracle = unit.code, random.Random(6), Oracle(unit.code)
    blocks = []
    for length in (code.parity_symbols + 1, 100, min(code.n, code.order - 1)):
        for errors in range(code.radius):
            data = [rng.randint(1, 255) for _ in range(length + 1 - code.parity_symbols)]
            word = oracle.encode(data)[1:]
            for place in rng.sample(range(length), errors):
                word[place] ^= rng.randint(1, 255)
            blocks.append(Block(word))
    with Testbench(unit) as bench:
        _, given = check_decoder(bench, oracle, blocks)
    assert all(unit.streams[1].values(given.payloads, "failed"))


def spoiled(rng, codewords, counts, order):
    """Each of the codewords with so many errors."""
    words, rows = codewords.copy(), np.arange(len(codewords))[:, None]
    places = rng.random(words.shape, np.float32).argpartition(range(counts.max()), axis=1)
    values = rng.integers(1, order + 1, (len(words), counts.max()))
    words[rows, places[:, : counts.max()]] ^= values * (np.arange(counts.max()) < counts[:, None])
    return words


def check_against_galois(bench, reference, words):
    """galois may return a word that is no codeword, which a bounded-distance decoder never does."""
    given, k = decode_all(bench, words), words.shape[1] - bench.core.code.parity_symbols
    found, errors = reference.decode(reference.field(words), output="codeword", errors=True)
    good = (errors >= 0) & ~reference.detect(found)
    assert (given["data"] == np.where(good[:, None], np.array(found), words)[:, :k]).all()
    assert (given["failed"] == ~good[:, None]).all()
    assert (given["errors"] == (errors * good)[:, None]).all()


@pytest.mark.long
def test_a_base_of_small_order_against_galois():
    """Its roots lie in a subfield, which reedsolo can't describe."""
    unit, rng = Unit(text="n=15,k=9,poly=11d,fcr=2,prim=17"), np.random.default_rng(7)
    field = galois.GF(256, irreducible_poly=0x11D)
    reference = galois.ReedSolomon(15, 9, c=2, field=field, alpha=field(2) ** 17)
    codewords = np.array(reference.encode(field.Random((5000, 9), seed=7)), np.int64)
    with Testbench(unit) as bench:
        words = spoiled(rng, codewords, rng.integers(0, 6, len(codewords)), 255)
        check_against_galois(bench, reference, words)


@pytest.mark.long
def test_a_million_random_words_of_the_default_code():
    code, rng, batch = DEFAULT.code, np.random.default_rng(8), 10_000
    field = galois.GF(256, irreducible_poly=code.polynomial)
    reference = galois.ReedSolomon(code.n, code.k, c=code.first_root, field=field)
    pool = np.array(reference.encode(field.Random((batch, code.k), seed=8)), np.int64)
    with Testbench(DEFAULT) as bench:
        for _ in range(100):
            # The sum of two codewords is another, and far cheaper than encoding one.
            codewords = pool[rng.permutation(batch)] ^ pool[rng.permutation(batch)]
            counts = rng.integers(0, code.radius + 1, batch)
            given = decode_all(bench, spoiled(rng, codewords, counts, code.order))
            assert (given["data"] == codewords[:, : code.k]).all()
            assert (given["errors"] == counts[:, None]).all() and not given["failed"].any()

            counts = rng.integers(code.radius + 1, 2 * code.radius + 2, batch // 50)
            words = spoiled(rng, codewords[: len(counts)], counts, code.order)
            check_against_galois(bench, reference, words)
