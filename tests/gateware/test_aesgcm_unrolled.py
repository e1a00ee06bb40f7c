"""The wide streams. test_aesgcm.py has the same build's packets and port."""

import random

import pytest

from litegf.gateware.aesgcm import Aesgcm, Command, Verdict, wide_message
from litegf.gateware.aesgcm.operations import CLEAR, HAS_KEY
from litegf.gateware.aesgcm.packets import KEY_SIZES, SINK, TAG_SIZES, WIDE_SINK, WIDE_SOURCE
from litegf.host.testbench import Testbench
from tests.cores.aesgcm import check
from tests.gateware import aesgcm_packets
from tests.gateware.aesgcm_messages import (
    OPENINGS,
    Case,
    opening,
    random_case,
    run,
    seal,
    set_key,
)
from tests.gateware.test_misuse import abuse

pytestmark = pytest.mark.long

KEY, IV = bytes(range(16)), bytes(range(12))
LAST = 1 << WIDE_SINK.layout["last"].offset


@pytest.fixture
def bench():
    with Testbench(Aesgcm(unrolled=True)) as opened:
        set_key(opened, KEY)
        yield opened


def with_bits(case, field, bits, beats=slice(None)):
    """With these bits of a field inverted."""
    payloads = list(case.payloads)
    payloads[beats] = [each ^ bits << WIDE_SINK.layout[field].offset for each in payloads[beats]]
    return case._replace(payloads=payloads)


@pytest.mark.parametrize("stall", [0, 0.3, {"wide_sink": 0.9}, {"wide_source": 0.9}], ids=str)
def test_random_messages_back_to_back_under_changing_keys(bench, stall):
    rng = random.Random(str(stall))
    for size in (32, 16, 24, 32, 24, 16):
        set_key(bench, key := rng.randbytes(size))
        cases = [random_case(rng, key, rng.choice([64, 64, 64, 2048])) for _ in range(80)]
        run(bench, cases, stall=stall, seed=rng.getrandbits(32))


def test_every_length_of_each_part(bench):
    rng, cases = random.Random(1), []
    for size in range(50):
        for sizes in ((size, 0), (size, 5), (0, size), (16, size), (17, size)):
            message = (KEY, IV, *map(rng.randbytes, sizes))
            cases += [seal(*message), opening(*message)]
    run(bench, cases)


def test_sizes_and_counters_carry(bench):
    aad, text = map(random.Random(1).randbytes, (65_536 + 17, 2**20 + 1))
    run(bench, [seal(KEY, IV, aad, text)])


def test_only_the_bytes_and_fields_that_count_are_read(bench):
    ones = (1 << 128) - 1
    case = opening(KEY, IV, b"aad", bytes(20), 13)
    case = with_bits(case, "data", ones >> 24 << 24, slice(0, 1))
    case = with_bits(case, "data", ones >> 32 << 32, slice(2, 3))
    case = with_bits(with_bits(case, "tag", ones >> 104 << 104), "tag", ones, slice(0, 2))
    for field in ("iv", "aad_size", "text_size", "tag_size", "command"):
        case = with_bits(case, field, 0xFF, slice(1, None))
    empty = with_bits(with_bits(seal(KEY, IV, b"", b""), "data", ones), "tag", ones)
    run(bench, [case, empty])


@pytest.mark.parametrize("size", TAG_SIZES)
def test_every_bit_of_a_tag_counts(bench, size):
    forged = [opening(KEY, IV, b"", b"text", size, flip=i) for i in range(8 * size)]
    run(bench, [*forged, opening(KEY, IV, b"", b"text", size)])


@pytest.mark.parametrize("key_size", KEY_SIZES)
def test_a_message_takes_three_cycles_more_than_its_beats(bench, key_size):
    set_key(bench, key := bytes(key_size))
    for make in (seal, opening):
        for aad, size in ((0, 64), (16, 64), (0, bench.core.hold)):
            moved = run(bench, [make(key, IV, bytes(aad), bytes(size))] * 12)
            beats = (aad + size) // 16
            for cycles in (moved["wide_sink"].cycles[::beats], moved["wide_source"].cycles):
                assert cycles[-1] - cycles[len(cycles) // 12 - 1] == 11 * (beats + 3)


def test_time_depends_on_sizes_alone(bench):
    timings = set()
    for fill in (bytes, lambda size: b"\xff" * size, random.Random(1).randbytes):
        message = [*map(fill, (32, 12, 19, 37))]
        for flip in (None, 0, 127):
            bench.reset()
            start = bench.cycles
            set_key(bench, message[0])
            checked = (opening(*message, flip=flip, command=each) for each in OPENINGS[1:])
            moved = run(bench, [seal(*message), *checked])
            timings.add(tuple(cycle - start for each in moved.values() for cycle in each.cycles))
    assert len(timings) == 1


def refused(payloads, verdict=Verdict.MALFORMED, text=b""):
    return Case(payloads, text, verdict=verdict, cut=True)


def test_a_bad_message_is_refused_and_the_next_is_right(bench):
    good = seal(KEY, IV, b"aad", bytes(40))
    commands = (0, Command.KEY, Command.CTR, Command.PIECE, 8, 0x82)
    bad = [
        *(with_bits(good, "command", Command.SEAL ^ each) for each in commands),
        *(with_bits(good, "tag_size", 16 ^ size) for size in (0, 3, 11, 17, 0x90)),
    ]
    run(bench, [each for case in bad for each in (refused(case.payloads), good)], stall=0.2)


def test_last_may_come_too_early_or_too_late(bench):
    cases = []
    for whole in (make(KEY, IV, bytes(20), bytes(range(40))) for make in (seal, opening)):
        beats = [payload & ~LAST for payload in whole.payloads] * 2
        for count in (1, 2, 3, 4, 6, 10):
            passed = whole.text[: 16 * min(max(count - 3, 0), 2)] if whole.tag else b""
            cases += [refused([*beats[: count - 1], beats[count - 1] | LAST], text=passed), whole]
    run(bench, cases)


@pytest.mark.parametrize("wipe", [lambda bench: set_key(bench, b""), Testbench.reset])
def test_nothing_works_without_a_key(bench, wipe):
    wipe(bench)
    cases = (make(KEY, IV, b"aad", bytes(40)) for make in (seal, opening))
    run(bench, [refused(case.payloads, Verdict.NO_KEY) for case in cases])


def test_plaintext_waits_for_its_tag(bench):
    case = opening(KEY, IV, b"", random.Random(1).randbytes(bench.core.hold))
    moved = bench.exchange({"wide_sink": case.payloads[:-1]}, {"wide_source": 1}, cycles=1000)
    assert len(moved["wide_sink"].payloads) == len(case.payloads) - 1
    assert not moved["wide_source"].payloads
    run(bench, [case._replace(payloads=case.payloads[-1:])])


def test_a_message_that_is_forged_or_too_long_releases_nothing(bench):
    text = random.Random(1).randbytes(bench.core.hold + 1)
    fits, forged = (opening(KEY, IV, b"", text[1:], flip=flip) for flip in (None, 5))
    long = refused(opening(KEY, IV, b"", text).payloads, Verdict.TOO_LONG)
    unchecked = opening(KEY, IV, b"", text, command=Command.OPEN_UNCHECKED)
    cases = [long, fits, forged, forged, fits, fits, unchecked, forged, seal(KEY, IV, b"", text)]
    for stall in (0, {"wide_source": 0.95}):
        run(bench, cases, stall=stall)


def test_packets_and_messages_take_turns(bench):
    rng = random.Random(1)
    messages = [random_case(rng, KEY) for _ in range(600)]
    packets = [aesgcm_packets.seal(KEY, IV, b"aad", rng.randbytes(20)) for _ in range(20)]
    send = {
        "wide_sink": [payload for case in messages for payload in case.payloads],
        "sink": [payload for case in packets for payload in SINK.packet(case.words)],
    }
    wanted = {
        name: [payload for case in cases for payload in case.answer]
        for name, cases in (("wide_source", messages), ("source", packets))
    }
    counts = {name: len(payloads) for name, payloads in wanted.items()}
    moved = bench.exchange(send, counts, stall={"sink": 0.97, "wide_source": 0.2})
    assert {name: list(moved[name].payloads) for name in wanted} == wanted
    verdicts, wide = moved["source"].cycles, moved["wide_source"].cycles
    assert verdicts[0] < wide[len(wide) // 2] and wide[0] < verdicts[len(verdicts) // 2]


def test_a_new_key_waits_for_the_message_that_has_begun(bench):
    other = bytes(range(32))
    first, second = (seal(key, IV, b"", bytes(64)) for key in (KEY, other))
    bench.exchange({"wide_sink": first.payloads[:1]}, {})
    words = SINK.packet(aesgcm_packets.set_key(other).words)
    taken = len(bench.exchange({"sink": words}, {}, cycles=600)["sink"].payloads)
    send = {"sink": words[taken:], "wide_sink": first.payloads[1:] + second.payloads}
    moved = bench.exchange(send, {"source": 1, "wide_source": 8})
    assert moved["wide_source"].payloads == first.answer + second.answer


@pytest.mark.parametrize("stop", [lambda bench: bench.issue(CLEAR), Testbench.reset])
def test_clear_or_a_reset_may_come_in_any_cycle(bench, stop):
    cases = [make(KEY, IV, b"aad", bytes(40)) for make in (opening, seal)] * 3
    sent = [payload for case in cases for payload in case.payloads]
    for cycles in range(1, 90):
        bench.exchange({"wide_sink": sent}, {"wide_source": 99}, cycles=cycles)
        stop(bench)
        assert bench.issue(HAS_KEY) == 0 and not bench.status
        set_key(bench, KEY)
        run(bench, cases)


def test_right_answers_follow_any_misuse():
    for seed in range(20):
        rng = random.Random(seed)
        with Testbench(Aesgcm(unrolled=True), seed=seed) as bench:
            check(bench, rng)
            abuse(bench, rng)
            bench.issue(CLEAR)
            bench.errors()
            check(bench, rng)
            assert not bench.errors(), seed


def test_busy_and_done_speak_of_packets_alone(bench):
    """The drivers take BUSY to mean that their packet has more to say."""
    bench.tick(3)
    pulses = bench.done_pulses
    bench.exchange({"wide_sink": seal(KEY, IV, b"", b"text").payloads}, {})
    bench.tick(100)
    assert not bench.status
    answer = bench.exchange({}, {"wide_source": 1})["wide_source"].payloads
    bench.tick(3)
    assert WIDE_SOURCE.values(answer, "verdict") == [Verdict.DONE]
    assert not bench.status and bench.done_pulses == pulses


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Aesgcm(folded=True, unrolled=True), "only one of them"),
        (lambda: Aesgcm(tower=True, unrolled=True), "only tables"),
        (lambda: wide_message(Command.SEAL, bytes(16), b"", b"", 16), "must have 12"),
        (lambda: wide_message(Command.OPEN, IV, b"", b"", bytes(17)), "at most 16"),
    ],
)
def test_what_cannot_be_made_is_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
