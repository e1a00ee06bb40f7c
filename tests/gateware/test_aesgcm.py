import random

import pytest

from litegf.gateware.aesgcm import Aesgcm, Command, Verdict, packet
from litegf.gateware.aesgcm.operations import CLEAR, GET, HAS_KEY, PUT
from litegf.gateware.aesgcm.packets import KEY_SIZES, SINK, SOURCE, TAG_SIZES
from litegf.gateware.fabric.port import Status
from litegf.host.testbench import Testbench
from tests.gateware.aesgcm_packets import (
    Case,
    ctr,
    opening,
    random_cases,
    run,
    seal,
    sealed,
    set_key,
)
from tests.nist_aes import vectors

KEY, IV = bytes(range(16)), bytes(range(12))
UNCHECKED = Command.OPEN_UNCHECKED
BUILDS = {
    "default": Aesgcm(),
    "folded": Aesgcm(folded=True, hold=64),
    "unrolled": Aesgcm(unrolled=True),
    "tower": Aesgcm(tower=True),
}


SLOW_BUILDS = [pytest.param(name, marks=pytest.mark.long) for name in ("unrolled", "tower")]


@pytest.fixture(params=["default", "folded", *SLOW_BUILDS])
def bench(request):
    with Testbench(BUILDS[request.param]) as opened:
        yield opened


def nist_cases(case):
    key, iv, aad, ciphertext, tag = (case[name] for name in ("key", "iv", "aad", "ct", "tag"))
    yield set_key(key)
    if case["fail"]:
        for command in (Command.VERIFY, Command.OPEN):
            yield Case(packet(command, iv, aad, ciphertext, tag), (), Verdict.FORGED)
    else:
        yield Case(packet(Command.SEAL, iv, aad, case["pt"], len(tag)), (ciphertext, tag))
        yield Case(packet(Command.OPEN, iv, aad, ciphertext, tag), (case["pt"],))


def check_nist(core, names, stride):
    with Testbench(core) as bench:
        for name in names:
            chosen = vectors(f"GCM/{name}.rsp")[::stride]
            run(bench, [each for case in chosen for each in nist_cases(case)])


def test_some_of_nists_cases():
    check_nist(Aesgcm(), ["gcmDecrypt192"], 16)


def test_the_tower_passes_some_of_nists_cases():
    check_nist(Aesgcm(folded=True, tower=True, hold=64), ["gcmEncryptExtIV128"], 64)


@pytest.mark.long
@pytest.mark.parametrize("name", BUILDS)
def test_all_of_nists_files(name):
    kinds, sizes = ("gcmDecrypt", "gcmEncryptExtIV"), (128, 192, 256)
    check_nist(BUILDS[name], [f"{kind}{bits}" for kind in kinds for bits in sizes], 1)


@pytest.mark.parametrize("stall", [0, 0.3, {"sink": 0.95}, {"source": 0.95}], ids=str)
def test_random_messages_back_to_back(bench, stall):
    rng = random.Random(str(stall))
    for _ in range(6):
        run(bench, random_cases(rng, 30), stall=stall, seed=rng.getrandbits(32))


def test_every_length_of_each_part(bench):
    rng, cases = random.Random(1), [set_key(KEY)]
    for size in range(50):
        for sizes in ((size + 8, 3, 5), (12, size, 5), (12, 3, size)):
            message = (KEY, *map(rng.randbytes, sizes))
            cases += [seal(*message), opening(*message)]
    run(bench, cases)


def test_the_bytes_that_fill_a_last_word_are_ignored(bench):
    parts = (bytes(range(9)), b"a", b"text!!")
    clean = opening(KEY, *parts, 13)
    filled = list(clean.words)
    for place, used in ((4, 1), (6, 1), (9, 2), (14, 1)):
        filled[place] |= 0xFFFF_FFFF << 8 * used & 0xFFFF_FFFF
    run(bench, [set_key(KEY), clean._replace(words=filled)])


@pytest.mark.parametrize("size", TAG_SIZES)
def test_every_bit_of_a_tag_counts(bench, size):
    forged = [opening(KEY, IV, b"", b"text", size, flip=i) for i in range(8 * size)]
    run(bench, [set_key(KEY), *forged, opening(KEY, IV, b"", b"text", size)])


def test_ctr_carries_through_the_whole_counter(bench):
    counters = [bytes([7] * (16 - ones) + [255] * (ones - 1) + [254]) for ones in range(1, 17)]
    counters.append(bytes([255] * 8 + [0] * 4 + [255] * 4))
    run(bench, [set_key(KEY), *(ctr(KEY, counter, bytes(70)) for counter in counters)])


def answer_to(bench, words, count):
    payloads = bench.exchange({"sink": SINK.packet(words)}, {"source": count})["source"].payloads
    assert SOURCE.values(payloads)[-1] == Verdict.DONE
    return b"".join(word.to_bytes(4, "little") for word in SOURCE.values(payloads)[:-1])


def test_a_message_in_pieces_has_the_same_tag(bench):
    text, state = bytes(range(64)), bytes(16)
    ciphertext, tag = sealed(KEY, IV, b"", text)
    run(bench, [set_key(KEY)])
    for block, piece in ((2, text[:48]), (5, text[48:])):
        words = packet(Command.PIECE, IV + block.to_bytes(4, "big"), state, piece, 16)
        answer = answer_to(bench, words, len(piece) // 4 + 5)
        assert answer[:-16] == ciphertext[16 * (block - 2) :][: len(piece)]
        state = answer[-16:]
    (mask,) = ctr(KEY, IV + b"\0\0\0\1", bytes(16)).results
    closing = state + (8 * len(text)).to_bytes(16, "big") + mask
    assert answer_to(bench, packet(Command.PIECE, bytes(16), closing, b"", 16), 5) == tag


def test_gcms_counter_wraps_within_32_bits(bench):
    run(bench, [set_key(KEY)])
    words = packet(Command.PIECE, b"\xff" * 16, b"", bytes(32), 16)
    (wrapped,) = ctr(KEY, b"\xff" * 12 + bytes(4), bytes(16)).results
    assert answer_to(bench, words, 13)[16:32] == wrapped


@pytest.mark.parametrize("key_size", KEY_SIZES)
@pytest.mark.parametrize("command", [Command.SEAL, Command.CTR])
def test_a_block_takes_the_cycles_of_the_model(bench, key_size, command):
    key, text = bytes(key_size), bytes(16 * 44)
    case = seal(key, IV, b"", text) if command == Command.SEAL else ctr(key, bytes(16), text)
    run(bench, [set_key(key)])
    cycles = run(bench, [case])["source"].cycles
    taken, model = cycles[4 * 43] - cycles[4 * 3], 40 * bench.core.cycles(key_size)
    if bench.core.unrolled:  # whose model is of its wide streams
        assert taken <= 40 * Aesgcm().cycles(key_size)
    else:
        assert taken == model


def test_time_depends_on_sizes_alone(bench):
    timings = set()
    for fill in (bytes, lambda size: b"\xff" * size, random.Random(1).randbytes):
        key, iv, aad, text = map(fill, (32, 17, 19, 37))
        cases = [set_key(key), seal(key, iv, aad, text), ctr(key, fill(16), text)]
        for flip in (None, 0, 127):
            checked = opening(key, iv, aad, text, flip=flip, command=Command.VERIFY)
            bench.reset()
            start, moved = bench.cycles, run(bench, [*cases, checked])
            timings.add(tuple(cycle - start for each in moved.values() for cycle in each.cycles))
    assert len(timings) == 1


def refused(words, verdict=Verdict.MALFORMED, results=()):
    return Case(words, results, verdict)


def test_a_bad_packet_is_refused_and_the_next_is_right(bench):
    good = seal(KEY, IV, b"", b"text")
    bad = [
        *(refused([word, 1, 2, 3]) for word in (0, 8, 9, 0x41, 1 << 31 | Command.SEAL)),
        refused(packet(Command.SEAL, b"", b"", b"text", 16)),
        refused(packet(Command.CTR, IV, b"text")),
        refused(packet(Command.PIECE, bytes(17), b"", b"", 16)),
        *(refused(packet(Command.SEAL, IV, b"", b"", size)) for size in (0, 3, 11, 17, 0x50)),
        refused(packet(Command.OPEN, IV, b"", b"", b"")),
        # Words past a packet's end are never taken for a command.
        refused([*good.words, *packet(Command.KEY, b"")], results=good.results),
    ]
    run(bench, [set_key(KEY), *(each for case in bad for each in (case, good))], stall=0.2)


def test_a_packet_may_be_cut_anywhere(bench):
    whole = opening(KEY, bytes(20), b"header", b"some text", command=Command.VERIFY)
    cuts = [refused(whole.words[:end]) for end in range(1, len(whole.words))]
    run(bench, [set_key(KEY), *(each for cut in cuts for each in (cut, whole))])


@pytest.mark.parametrize(
    "case",
    [
        set_key(b""),
        refused(packet(Command.KEY, bytes(20))),
        refused(packet(Command.KEY, KEY)[:-1]),
        refused([*packet(Command.KEY, KEY), 0]),
    ],
    ids=["wiped", "odd", "short", "long"],
)
def test_nothing_works_without_a_key(bench, case):
    keyless = [
        refused(each.words, Verdict.NO_KEY) for each in (seal(KEY, IV, b"", b""), ctr(KEY, KEY, IV))
    ]
    run(bench, [*keyless, set_key(KEY), seal(KEY, IV, b"", b""), case, *keyless])
    assert bench.issue(HAS_KEY) == 0


@pytest.mark.parametrize("stop", [lambda bench: bench.issue(CLEAR), Testbench.reset])
def test_clear_or_a_reset_may_come_in_any_cycle(bench, stop):
    cases = [set_key(KEY), opening(KEY, IV, b"aad", bytes(40))]
    sent = [payload for case in cases for payload in SINK.packet(case.words)]
    for cycles in range(1, 900, 7):
        bench.exchange({"sink": sent}, {"source": 99}, cycles=cycles)
        stop(bench)
        assert bench.issue(HAS_KEY) == 0
        run(bench, cases)


def put(words):
    return [(PUT, word, 0) for word in words]


def test_the_port_and_the_streams_share_a_packet(bench):
    key = bytes(range(32))
    assert bench.run([*put(set_key(key).words), (GET, 0, 0)])[-1] == Verdict.DONE
    assert bench.issue(HAS_KEY) == 1
    case = seal(key, IV, b"", bytes(range(22)))
    head, text, tail = case.words[:7], case.words[7:12], case.words[12:]
    bench.run(put(head))
    streamed = bench.exchange({"sink": SINK.packet(text)}, {"source": 5})["source"].payloads
    answers = bench.run([*put(tail[:1]), (GET, 0, 0), *put(tail[1:]), *[(GET, 0, 0)] * 5])
    assert [*SOURCE.values(streamed), answers[1], *answers[3:]] == SOURCE.values(case.answer)
    assert not bench.errors()


def test_the_port_gives_up_on_a_core_that_stands_still(bench):
    assert bench.issue(GET) == 0 and bench.errors() == Status.SEQUENCE
    bench.run(put([0] * 8))
    assert bench.errors() == Status.COLLISION
    assert bench.issue(GET) == Verdict.MALFORMED


def test_busy_lasts_until_the_verdict_has_left(bench):
    bench.exchange({"sink": SINK.packet(set_key(KEY).words)}, {})
    bench.tick(600)
    assert bench.status == Status.BUSY and bench.done_pulses == 0
    bench.exchange({}, {"source": 1})
    bench.tick(3)
    assert not bench.status and bench.done_pulses == 1


def test_plaintext_waits_for_its_tag(bench):
    case = opening(KEY, IV, b"", random.Random(1).randbytes(bench.core.hold))
    run(bench, [set_key(KEY)])
    payloads = SINK.packet(case.words)
    moved = bench.exchange({"sink": payloads[:-1]}, {"source": 1}, cycles=4000)
    assert len(moved["sink"].payloads) == len(payloads) - 1 and not moved["source"].payloads
    moved = bench.exchange({"sink": payloads[-1:]}, {"source": len(case.answer)})
    assert list(moved["source"].payloads) == case.answer


def test_a_message_that_is_forged_too_long_or_cut_short_releases_nothing(bench):
    text = random.Random(1).randbytes(bench.core.hold + 1)
    fits, long = opening(KEY, IV, b"", text[1:]), opening(KEY, IV, b"", text)
    forged = opening(KEY, IV, b"", text[1:], flip=5)
    cases = [refused(long.words, Verdict.TOO_LONG), fits, refused(fits.words[:-6]), forged, fits]
    unlimited = [seal(KEY, IV, b"", text), opening(KEY, IV, b"", text, command=UNCHECKED)]
    run(bench, [set_key(KEY), *cases, *unlimited], stall=0.5)


@pytest.mark.parametrize("flip", [None, 0])
def test_the_port_outwaits_the_longest_message(bench, flip):
    case = opening(KEY, IV, b"", random.Random(1).randbytes(bench.core.hold), flip=flip)
    bench.run([*put(set_key(KEY).words), (GET, 0, 0), *put(case.words)])
    assert bench.run([(GET, 0, 0)] * len(case.answer)) == SOURCE.values(case.answer)
    assert not bench.errors()


@pytest.mark.long
def test_without_a_buffer_only_the_unchecked_command_decrypts():
    long = refused(opening(KEY, IV, b"", b"t").words, Verdict.TOO_LONG)
    others = [opening(KEY, IV, b"aad", b""), opening(KEY, IV, b"", b"text", command=UNCHECKED)]
    with Testbench(Aesgcm(folded=True, hold=0)) as bench:
        run(bench, [set_key(KEY), long, *others])


@pytest.mark.parametrize("hold", [-64, 32, 100, 1 << 17])
def test_a_bad_size_of_buffer(hold):
    with pytest.raises(ValueError, match="a power of two from 64 to 65536"):
        Aesgcm(hold=hold)
