"""From soft symbols to frames, through the whole chain."""

import ctypes
from contextlib import ExitStack
from functools import cache

import numpy as np
import pytest

from litegf.gateware.channel import Channel
from litegf.gateware.channel import operations as ops
from litegf.gateware.channel.synchroniser import MOST_MISSES
from litegf.gateware.fabric.port import Status
from litegf.host import libfec
from litegf.host.downlink.simulated import SimulatedLink, symbol_words
from tests.downlink import (
    CODES,
    MARKER,
    PUNCTURES,
    bits_of,
    block_of,
    convolved,
    framed,
    marked,
    needs_libfec,
    noise,
    sequence,
    soft,
)

pytestmark = needs_libfec
PERIOD = 32 + 8 * 255
depths = pytest.mark.parametrize("depth", [1, pytest.param(5, marks=pytest.mark.long)])


@pytest.fixture(scope="module")
def links():
    with ExitStack() as stack:
        yield cache(
            lambda depth: stack.enter_context(
                SimulatedLink(Channel(code="ccsds", depth=depth), None, receives=True)
            )
        )


@pytest.fixture
def receive(links):
    def run(symbols, depth=1, **settings):
        link, size = links(depth), 223 * depth
        link.restart(Channel(code="ccsds", depth=depth, **settings))
        data = b"".join(link.receive([symbols]))
        assert len(data) == size * link.counts["frames"]
        return [data[i : i + size] for i in range(0, len(data), size)], link.counts

    return run


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def some_frames(rng, count, depth=1):
    return [rng.bytes(223 * depth) for _ in range(count)]


def aired(*pieces):
    return soft(convolved(np.concatenate(pieces)))


def frames_by_libfec(symbols, convolutional):
    """Every block that decodes behind a marker with up to six wrong bits, in order."""
    found = {}
    for offset in (0, 1):
        bits = libfec.viterbi(symbols[offset:][: len(symbols) - 1 & ~1].copy(), convolutional)
        likeness = np.correlate(2.0 * bits - 1, 2.0 * MARKER - 1)[:-2040]
        for at in np.flatnonzero(abs(likeness) >= 20):
            block = bits[at + 32 :][:2040] ^ sequence("255", 2040) ^ (likeness[at] < 0)
            word = ctypes.create_string_buffer(np.packbits(block).tobytes())
            if libfec.library().decode_rs_ccsds(word, None, 0, 0) >= 0:
                found[at] = word.raw[:223]
    return [found[at] for at in sorted(found)]


@pytest.mark.parametrize(
    ("name", "convolutional", "count"), [("trisat", "nasa-dsn", 5), ("ks1q", "ccsds", 4)]
)
@pytest.mark.parametrize("turned", [False, True])
def test_a_satellites_recording(receive, shared_vectors, name, convolutional, count, turned):
    path = shared_vectors / "ccsds" / f"{name}.soft8"
    symbols = np.fromfile(path, np.int8)
    frames, counts = receive(~symbols[1:] if turned else symbols, convolutional=convolutional)
    assert (len(frames), counts["lost"]) == (count, 0)
    assert frames == frames_by_libfec(symbols, convolutional)
    if name == "trisat":
        assert b"".join(frames) == path.with_suffix(".frames").read_bytes()


@pytest.mark.parametrize(("name", "rate"), CODES)
@pytest.mark.parametrize("randomiser", ["255", "131071", "none"])
def test_every_convention_at_any_offset_and_polarity(receive, rng, name, rate, randomiser):
    frames = some_frames(rng, 3)
    sent = convolved(framed(frames, randomiser), name, rate)
    for offset in rng.integers(0, 300, 3):
        symbols = np.concatenate([noise(rng, offset), soft(sent ^ offset % 2, 0.33, rng)])
        received, counts = receive(symbols, convolutional=name, rate=rate, randomiser=randomiser)
        assert received == frames and counts["lost"] == counts["locks_lost"] == 0


@depths
def test_lone_bursts_of_any_pairing_polarity_and_strength(receive, rng, depth):
    frames, pieces = some_frames(rng, 40, depth), []
    for frame in frames:
        burst = convolved(np.append(framed([frame]), [0] * 6)) ^ rng.integers(2)
        gap = noise(rng, rng.integers(1 << rng.integers(1, 15)), rng.choice([0, 10, 40]))
        pieces += [gap, soft(burst, 0.5, rng, amplitude=rng.choice([20, 60]))]
    received, counts = receive(np.concatenate(pieces), depth)
    assert received == frames and counts["lost"] == 0


@pytest.mark.parametrize("tolerance", [0, 2, 6])
def test_a_lone_marker_may_have_the_tolerance_and_no_more(receive, rng, tolerance):
    frames = some_frames(rng, 1)
    for wrong in (tolerance, tolerance + 1):
        bits = framed(frames)
        bits[rng.choice(32, wrong, replace=False)] ^= 1
        assert receive(aired(bits), tolerance=tolerance)[0] == frames * (wrong == tolerance)


@pytest.mark.parametrize("damaged", [[2], [7], range(2, 2 + MOST_MISSES)], ids=str)
@pytest.mark.parametrize("polarity", [0, 1])
def test_the_lock_holds_through_damaged_markers(receive, rng, damaged, polarity):
    frames = some_frames(rng, 8)
    bits = framed(frames)
    for number in damaged:
        bits[number * PERIOD :][:32:2] ^= 1
    received, counts = receive(aired(bits ^ polarity))
    assert received == frames and counts["lost"] == counts["locks_lost"] == 0


@pytest.mark.parametrize("slip", [-16, -3, -2, -1, 1, 2, 3, 16])
def test_a_slip_costs_only_its_own_frame(receive, rng, slip):
    """In symbols, so an odd one changes the pairing."""
    frames = some_frames(rng, 6)
    symbols, at = aired(framed(frames)), 5 * PERIOD
    received, counts = receive(np.concatenate([symbols[:at], symbols[at + slip :]]))
    assert received == frames[:2] + frames[3:]
    assert (counts["lost"], counts["locks_lost"]) == (1, 1)


@pytest.mark.parametrize("filling", ["noise", "zeros", "ones", "silence"])
@pytest.mark.parametrize("spares_marker", [False, True])
def test_each_lost_frame_is_counted(receive, rng, filling, spares_marker):
    frames = some_frames(rng, 6)
    bits = framed(frames)
    spans = [slice(n * PERIOD + 32 * spares_marker, (n + 1) * PERIOD) for n in (2, 3)]
    for span in spans:
        bits[span] = (
            rng.integers(2, size=len(bits[span])) if filling == "noise" else filling == "ones"
        )
    symbols = aired(bits)
    for span in spans if filling == "silence" else ():
        symbols[2 * span.start : 2 * span.stop] = 0
    received, counts = receive(symbols)
    assert received == frames[:2] + frames[4:] and counts["lost"] == 2


@depths
@pytest.mark.parametrize("rate", PUNCTURES)
@pytest.mark.parametrize("hard", [False, True])
def test_so_is_each_frame_of_a_fade(receive, rng, hard, rate, depth):
    """Noise among the symbols must not move the pairing, which would break the beat."""
    frames = some_frames(rng, 3 * (2 + MOST_MISSES) + 1, depth)
    pieces = np.array_split(soft(convolved(framed(frames), rate=rate), 0.3, rng), len(frames))
    faded = [n for n in range(len(frames)) if n % (2 + MOST_MISSES) >= 2]
    for n in faded:
        pieces[n][:-100] = noise(rng, len(pieces[n]) - 100)
    symbols = np.concatenate(pieces)
    received, counts = receive(soft(symbols > 0) if hard else symbols, depth, rate=rate)
    assert received == [frame for n, frame in enumerate(frames) if n not in faded]
    assert (counts["lost"], counts["locks_lost"]) == (len(faded), 0)


def test_a_frame_that_the_recording_cuts_off_is_repaired_or_counted(receive, rng):
    frames = some_frames(rng, 2)
    for missing, whole in ((10, 2), (100, 1)):
        received, counts = receive(aired(framed(frames)[: -8 * missing]))
        assert received == frames[:whole] and counts["lost"] == 2 - whole


@depths
@pytest.mark.parametrize("idle", ["00", "ff", "55", "7e", "249249", "sequence", "inverse"])
def test_an_idle_carrier_after_a_frame_is_no_frame(receive, rng, idle, depth):
    frames, length = some_frames(rng, 1, depth), 7 * PERIOD * depth
    if idle in ("sequence", "inverse"):
        tail = sequence("255", length) ^ (idle == "inverse")
    else:
        tail = np.resize(bits_of(bytes.fromhex(idle)), length)
    tail[rng.integers(length, size=20)] ^= 1
    received, counts = receive(aired(framed(frames), tail), depth)
    assert received == frames and (counts["lost"], counts["locks_lost"]) == (0, 1)


def test_frames_of_zeros_or_ones_are_frames(receive):
    frames = [bytes(223), bytes(223), b"\xff" * 223, bytes(223)]
    assert receive(aired(framed(frames)))[0] == frames


@pytest.mark.parametrize("convolutional", ["ccsds", "none"])
def test_noise_gives_no_frame(receive, rng, convolutional):
    received, counts = receive(noise(rng, 300_000), convolutional=convolutional, tolerance=6)
    assert counts["blocks"] > 40 and not received and not counts["lost"]


@pytest.mark.long
def test_short_parity_is_used_to_the_full_only_behind_a_clear_marker(rng):
    """Noise would decode once in 50,000 blocks with eight corrections."""
    channel = Channel(code="g709")
    frame = rng.bytes(channel.frame_bytes)
    with SimulatedLink(channel, None, receives=True) as link:
        for wrong_bits, wrong_bytes, passes in ((1, 8, True), (2, 6, True), (2, 7, False)):
            bits = marked(bytes(channel.parsed_code.encode(frame)))
            bits[:wrong_bits] ^= 1
            bits[100::80][:wrong_bytes] ^= 1
            link.restart(channel)
            assert b"".join(link.receive([aired(bits)])) == frame * passes


@depths
@pytest.mark.parametrize("gap", [0, 1, 5, 12])
def test_a_marker_too_early_gives_no_shifted_frame(receive, rng, gap, depth):
    """The code is cyclic, and would correct that block."""
    frames = some_frames(rng, 2, depth)
    received, counts = receive(aired(MARKER, bits_of(rng.bytes(gap)), framed(frames)), depth)
    assert received == frames and counts["lost"] == 0


@pytest.mark.parametrize("gap", [1, 3, 16])
def test_nor_does_a_gap_of_whole_bytes(receive, rng, gap):
    frames = some_frames(rng, 3)
    pieces = (framed(frames[:1]), bits_of(rng.bytes(gap)), framed(frames[1:]))
    received, counts = receive(aired(*pieces))
    assert received == frames and counts["lost"] == 0


@pytest.mark.parametrize("offsets", [[0], [7], [100], [219], range(0, 220, 4)], ids=str)
def test_markers_in_the_data_hide_nothing(receive, rng, offsets):
    frames = []
    for frame in some_frames(rng, 3):
        bits = bits_of(frame)
        for offset in offsets:
            bits[8 * offset :][:32] = MARKER ^ sequence("255", 2040)[8 * offset :][:32]
        frames.append(np.packbits(bits).tobytes())
    received, counts = receive(aired(framed(frames)))
    assert received == frames and counts["lost"] == counts["locks_lost"] == 0


def test_a_burst_that_breaks_off_hides_no_other(receive, rng):
    frames = some_frames(rng, 2)
    received, counts = receive(aired(framed(frames[:1])[:901], framed(frames[1:])))
    assert received == frames[1:] and counts["lost"] == 1


def test_the_counters_measure_the_channel_in_frames_alone(receive, rng):
    frames = some_frames(rng, 4)
    blocks = [np.frombuffer(block_of(frame), np.uint8).copy() for frame in frames]
    blocks[1][10:17] ^= 1
    symbols = aired(*(marked(block.tobytes()) for block in blocks), np.zeros(6, int))
    symbols[[n * 2 * PERIOD + i for n in range(4) for i in range(200, 4000, 100)]] *= -1
    received, counts = receive(np.concatenate([noise(rng, 400), symbols, noise(rng, 30_000)]))
    assert received == frames
    assert (counts["corrections"], counts["symbols"], counts["errors"]) == (7, 4 * 4080, 4 * 38)


@depths
@pytest.mark.parametrize("stall", [0, 0.5, {"frame_source": 0.95}], ids=str)
def test_it_takes_a_bit_a_cycle_and_stalls_lose_nothing(links, rng, stall, depth):
    frames, link = some_frames(rng, 12, depth), links(depth)
    link.restart(Channel(code="ccsds", depth=depth))
    words = next(symbol_words([aired(framed(frames))]))
    for _ in range(2):
        moved = link.bench.exchange(
            {"symbol_sink": words.tobytes()}, {"frame_source": 12 * 223 * depth}, stall=stall
        )
        payloads, taken = moved["frame_source"].payloads, moved["symbol_sink"].cycles
        assert bytes(payload & 0xFF for payload in payloads) == b"".join(frames)
        assert [payload >> 8 for payload in payloads] == [1, *[0] * (223 * depth - 2), 2] * 12
        assert stall or taken[-1] - taken[0] == len(words) - 1


def test_settings_out_of_range_change_nothing(receive, links, rng):
    frames, link = some_frames(rng, 1), links(1)
    link.restart(Channel(code="ccsds"))
    for settings in (0x007, 0x030, 0x700, 0x1000, 1 << 31):
        link.bench.issue(ops.CONFIGURE, settings)
        assert link.bench.errors() == Status.ARGUMENT
    assert b"".join(link.receive([aired(framed(frames))])) == frames[0]
