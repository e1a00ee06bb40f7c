"""The formats of `litegf code` under damage. reedsolo stands in for the SoC, to try many cases."""

import hashlib
import io
import random
import re
import tracemalloc
from functools import cache

import pytest
from reedsolo import ReedSolomonError, RSCodec

from litegf.host.coding.checked import UnknownInputError
from litegf.host.coding.coder import Coder, cut
from litegf.host.coding.formats import chosen_format
from litegf.host.transport.shell import Reply

DATA = random.Random(1).randbytes(9000)
# Under g709: a block, a record as it is stored, and the data of the first record and of the others.
BLOCK, RECORD, FIRST, LATER = 255, 9 * 255, 9 * 239 - 35 - 4, 9 * 239 - 35
CCSDS = "ccsds-conventional"


def reedsolo_coder(layout):
    code, depth = layout.code, layout.depth
    codec = RSCodec(code.n - code.k, code.n, code.first_root, code.polynomial, code.base)

    def repair(word):
        try:
            data, _, positions = codec.decode(word)
            return data, str(len(positions))
        except ReedSolomonError:
            return word[: code.k], "lost"

    def run(line):
        _, operation, _, digits = line.split()
        size = (code.k if operation == "protect" else code.n) * depth
        blocks = [[b[i::depth] for i in range(depth)] for b in cut(bytes.fromhex(digits), size)]
        if operation == "protect":
            name, done = "parity", [[(codec.encode(w)[code.k :], "") for w in b] for b in blocks]
        else:
            name, done = "data", [list(map(repair, block)) for block in blocks]
        rows = (row for block in done for row in zip(*(word for word, _ in block), strict=True))
        changed = " ".join(count for block in done for _, count in block)
        joined = b"".join(map(bytes, rows))
        return Reply([f"{name}: {joined.hex()}", f"changed: {changed}", "cycles: 0"])

    return Coder(layout, {"arena_bytes": "65536"}, lambda lines: map(run, lines))


def through(operation, code, content, *, raw=False, randomised=None, piped=False):
    """The output, each word's changes, and the remarks."""
    form = chosen_format(code, raw=raw, packed=False, randomised=randomised)
    size = None if piped else len(content)
    pieces = list(getattr(form, operation)(reedsolo_coder(form.layout), io.BytesIO(content), size))
    return (
        b"".join(piece.output for piece in pieces),
        [count for piece in pieces for count in piece.changes],
        [remark for piece in pieces for remark in piece.remarks],
    )


@cache
def encoded(data=DATA, code="g709", **options):
    return through("encode", code, data, **options)[0]


def lost_ranges(received, data=DATA, code="g709"):
    """Decodes, and checks that every byte is right and in its place unless it is reported."""
    output, changes, remarks = through("decode", code, bytes(received))
    found = re.findall(r"lost_bytes: (\d+) to (\d+|the end)", "\n".join(remarks))
    ranges = [(int(first), int(last) + 1 if last.isdigit() else None) for first, last in found]
    assert (None in changes) == bool(ranges)
    output, data = bytearray(output), bytearray(data)
    for first, end in reversed(ranges):
        del output[first:end], data[first:end]
    assert output == data
    return ranges


def test_the_format_is_what_the_manual_says():
    body = hashlib.sha256(b"hello").digest()[:8] + bytes.fromhex("0000000000000000 00000005 0003")
    body += b"dvbhello"
    record = b"\x89LGF\x01" + hashlib.sha256(body).digest()[:8] + body
    stored = bytes(RSCodec(16, nsize=204).encode(record.ljust(188, b"\0")))
    assert encoded(b"hello", "dvb") == stored
    assert through("decode", "n=204,k=188,poly=11d", stored) == (b"hello", [0], [])


@pytest.mark.parametrize("size", [0, 1, 200, 201, FIRST - 1, FIRST, FIRST + 1, FIRST + 7 * LATER])
@pytest.mark.parametrize("piped", [False, True])
def test_any_length_comes_back(size, piped):
    data = random.Random(size).randbytes(size)
    assert lost_ranges(encoded(data, piped=piped), data) == []


def test_a_file_grows_by_under_a_fiftieth():
    assert len(encoded(bytes(50_000))) < 1.02 * len(encoded(bytes(50_000), raw=True))


@pytest.mark.parametrize("code", ["g709", "qr,n=3,k=1", "qr,n=20,k=10,depth=7"])
@pytest.mark.parametrize("burst", [False, True])
def test_heads_survive_what_data_do(code, burst):
    """Every codeword has as many errors as it can take, and a burst lies on each head."""
    layout, rng = (
        chosen_format(code, raw=False, packed=False, randomised=None).layout,
        random.Random(2),
    )
    data, n, radius = DATA[:2200], layout.code.n, layout.code.radius
    received = bytearray(encoded(data, code))
    for start in range(0, len(received), layout.block_bytes):
        for word in range(start, start + layout.depth):
            for place in range(radius) if burst else rng.sample(range(n), radius):
                received[word + place * layout.depth] ^= rng.randrange(1, 256)
    assert through("decode", code, bytes(received)) == (data, [radius] * (len(received) // n), [])


def swapped(content, first, second, size):
    parts = cut(content, size)
    parts[first], parts[second] = parts[second], parts[first]
    return b"".join(parts)


def other():
    """The same file, but for its last byte."""
    return encoded(DATA[:-1] + b"?")


SECOND, THIRD = (FIRST, FIRST + LATER), (FIRST + LATER, FIRST + 2 * LATER)
DAMAGE = {
    "a byte in front": (lambda e: b"x" + e, []),
    "much in front": (lambda e: bytes(30_000) + e, []),
    "a byte appended": (lambda e: e + b"\n", []),
    "blocks appended": (lambda e: e + e[: 3 * BLOCK], []),
    "twice over": (lambda e: e + e, []),
    "a record repeated": (lambda e: e[: 2 * RECORD] + e[RECORD:], []),
    "the last parity cut": (lambda e: e[:-16], []),
    "the start zeroed": (lambda e: bytes(512) + e[512:], [(0, FIRST)]),
    "the start cut": (lambda e: e[BLOCK:], [(0, FIRST)]),
    "512 bytes zeroed": (lambda e: e[:2560] + bytes(512) + e[3072:], [SECOND]),
    "a byte dropped": (lambda e: e[:3000] + e[3001:], [SECOND]),
    "a byte added": (lambda e: e[:3000] + b"x" + e[3000:], [SECOND]),
    "a block dropped": (lambda e: e[: 10 * BLOCK] + e[11 * BLOCK :], [SECOND]),
    "a block repeated": (lambda e: e[: 11 * BLOCK] + e[10 * BLOCK :], [SECOND]),
    "blocks swapped": (lambda e: swapped(e, 10, 11, BLOCK), [SECOND]),
    "records swapped": (lambda e: swapped(e, 1, 2, RECORD), [SECOND]),
    "another's block": (
        lambda e: e[:RECORD] + other()[RECORD:][:BLOCK] + e[10 * BLOCK :],
        [SECOND],
    ),
    "another's records": (
        lambda e: e[:RECORD] + other()[RECORD : 3 * RECORD] + e[3 * RECORD :],
        [(SECOND[0], THIRD[1])],
    ),
    "another's end": (lambda e: e[:RECORD] + other()[RECORD:], [(FIRST, None)]),
    "cut at a block": (lambda e: e[: 20 * BLOCK], [(THIRD[0], None)]),
    "cut at a record": (lambda e: e[: 2 * RECORD], [(THIRD[0], None)]),
    "cut in the first record": (lambda e: e[:BLOCK], [(0, None)]),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_damage_costs_only_the_records_that_it_touches(name):
    damage, ranges = DAMAGE[name]
    assert lost_ranges(damage(encoded())) == ranges


@pytest.mark.parametrize("seed", range(20))
def test_random_edits_never_give_unreported_wrong_bytes(seed):
    rng, code = random.Random(seed), "qr,n=64,k=62"  # which miscorrects often
    received = bytearray(encoded(code=code))
    for _ in range(3):
        start, size = rng.randrange(200, len(received)), rng.choice([0, 1, 64, 512, 2176])
        moved = received[rng.randrange(len(received)) :][:size]
        added = rng.choice([b"", bytes(size), rng.randbytes(size), moved])
        received[start : start + rng.choice([0, size])] = added
    lost_ranges(received, code=code)


def test_what_came_of_a_lost_record_stays_in_place():
    received = bytes(100) + encoded()[100:]
    assert through("decode", "g709", received)[0] == bytes(61) + DATA[61:]


def test_a_file_that_follows_is_not_dropped_in_silence():
    output, changes, remarks = through("decode", "g709", encoded() + encoded(b"more"))
    assert (output, changes[-1]) == (DATA, None) and "another file follows" in remarks[0]


def test_a_checked_file_may_hold_one():
    inner = encoded(DATA[:4000])
    assert lost_ranges(b"x" + encoded(inner), inner) == []
    assert lost_ranges(bytes(30) + encoded(inner)[30:], inner) == [(0, FIRST)]


@pytest.mark.parametrize("code", ["g709", "dvb"])
def test_a_short_file_among_the_data_is_not_taken_for_the_file(code):
    inner = encoded(b"hello", code)
    with pytest.raises(UnknownInputError):
        through("decode", "g709", bytes(30) + encoded(inner)[30:])
    archive = inner + DATA
    assert lost_ranges(bytes(30) + encoded(archive)[30:], archive) == [(0, FIRST)]


@pytest.mark.parametrize("code", ["dvb", "g709,fcr=1", "g709,depth=2", "qr,n=255,k=223"])
@pytest.mark.parametrize("size", [5, 3000])
def test_another_code_is_refused_by_name(code, size):
    with pytest.raises(UnknownInputError, match="encoded with g709, not"):
        through("decode", code, encoded(DATA[:size]))


def test_each_kind_of_file_names_the_option_that_it_needs():
    for bare in (b"", encoded(raw=True)):
        with pytest.raises(UnknownInputError, match="add --raw"):
            through("decode", "g709", bare)
    with pytest.raises(ValueError, match="leave out --raw"):
        through("decode", "g709", encoded(), raw=True)


@pytest.mark.parametrize("before", [b"", b"an archive's header"])
def test_bare_blocks_may_hold_a_checked_file(before):
    data = before + encoded(DATA[:500])
    assert through("decode", "g709", encoded(data, raw=True), raw=True)[0] == data


def test_a_later_format_is_named():
    later = encoded(b"\x89LGF\x02" + bytes(234), raw=True)
    with pytest.raises(UnknownInputError, match="has format 2"):
        through("decode", "g709", later)


def test_a_large_bare_file_is_refused_without_decoding_it_or_holding_it():
    form = chosen_format("g709", raw=False, packed=False, randomised=None)
    coder, sizes, source = reedsolo_coder(form.layout), [], io.BytesIO(bytes(20_000_000))
    decode = coder.decode
    coder.decode = lambda blocks: sizes.append(len(blocks)) or decode(blocks)
    tracemalloc.start()
    with pytest.raises(UnknownInputError):
        list(form.decode(coder, source, None))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sum(sizes) < 20_000 and peak < 4_000_000


@pytest.mark.parametrize("code", [CCSDS, f"{CCSDS},n=100,k=68,depth=4", "ccsds,k=239,fcr=120"])
def test_bare_ccsds_blocks_need_to_be_told_of_the_randomiser(code):
    with pytest.raises(ValueError, match="--randomised yes or --randomised no"):
        chosen_format(code, raw=True, packed=False, randomised=None)


def test_the_randomiser_starts_over_in_each_block():
    code, options = f"{CCSDS},depth=2", {"raw": True, "randomised": True}
    sequence = encoded(bytes(1000), code, **options)
    assert sequence.startswith(bytes.fromhex("ff480ec09a0d70bc"))
    assert cut(sequence, 510) == [sequence[:255] * 2] * 2 + [sequence[:172]]
    sent = encoded(DATA[:1000], code, **options)
    plain = encoded(DATA[:1000], code, raw=True, randomised=False)
    assert sent == bytes(a ^ b for a, b in zip(plain, sequence, strict=True))
    assert through("decode", code, b"?" + sent[1:], **options)[:2] == (DATA[:1000], [1, *[0] * 5])


@pytest.mark.parametrize("randomised", [False, True])
@pytest.mark.parametrize(("frames", "lead"), [(1, 0), (3, 0), (10, 7)])
def test_a_sync_marker_is_named(frames, lead, randomised):
    options = {"raw": True, "randomised": randomised}
    blocks = cut(encoded(DATA[: 223 * frames], CCSDS, **options), 255)
    received = bytes(lead) + b"".join(b"\x1a\xcf\xfc\x1d" + block for block in blocks)
    with pytest.raises(ValueError, match=f"sync marker 1acffc1d at offset {lead}"):
        through("decode", CCSDS, received, **options)


@pytest.mark.parametrize("code", ["g709", "dvb"])
@pytest.mark.parametrize("size", [5, 239])
def test_a_sync_marker_is_named_under_any_reed_solomon_code(code, size):
    received = b"\x1a\xcf\xfc\x1d" + encoded(DATA[:size], code, raw=True)
    with pytest.raises(ValueError, match="sync marker 1acffc1d at offset 0"):
        through("decode", code, received, raw=True)


@pytest.mark.parametrize("code", [CCSDS, "g709"])
def test_data_may_hold_sync_markers(code):
    data, options = (b"\x1a\xcf\xfc\x1d" + DATA[:223]) * 3, {"raw": True, "randomised": False}
    received = bytearray(encoded(data, code, **options))
    received[9] ^= 1
    assert through("decode", code, bytes(received), **options)[0] == data


def test_parity_may_be_a_sync_marker():
    # Of a code with as much parity as data, any half of a codeword gives the rest.
    code, marker = "qr,n=8,k=4", b"\x1a\xcf\xfc\x1d"
    word = RSCodec(4, nsize=8).decode(bytes(4) + marker, erase_pos=[0, 1, 2, 3])[1]
    assert word.endswith(marker)
    assert through("decode", code, bytes(word), raw=True)[:2] == (word[:4], [0])
