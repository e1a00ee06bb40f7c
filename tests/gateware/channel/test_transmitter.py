"""From frames to symbols, and SDLS in both directions."""

import numpy as np
import pytest

from litegf.gateware.channel import Channel
from litegf.gateware.link import Verdict, key_packet
from litegf.host import libfec
from litegf.host.downlink.simulated import SimulatedLink, symbol_words
from tests.downlink import (
    CODES,
    block_of,
    convolved,
    framed,
    needs_libfec,
    open_frame,
    sealed,
    soft,
)

pytestmark = needs_libfec
CCSDS, KEY = Channel(code="ccsds"), bytes(range(32))


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture(scope="module")
def sender():
    with SimulatedLink(CCSDS, None, receives=False) as link:
        yield link


@pytest.mark.parametrize(("name", "rate"), CODES)
@pytest.mark.parametrize("randomiser", ["255", "131071", "none"])
def test_the_symbols_are_the_standards(sender, rng, name, rate, randomiser):
    frames = [rng.bytes(223) for _ in range(3)]
    channel = Channel(code="ccsds", convolutional=name, rate=rate, randomiser=randomiser)
    sender.restart(channel)
    symbols = np.concatenate(list(sender.send(frames))).tolist()
    wanted = convolved(framed(frames, randomiser), name, rate).tolist()
    assert symbols == wanted[: len(wanted) & ~1]
    assert channel.symbols(b"".join(map(block_of, frames))) == wanted
    assert channel.symbols_of(3) == len(wanted)


@pytest.mark.parametrize("stall", [0, 0.5, {"frame_sink": 0.95}], ids=str)
def test_libfec_decodes_them_and_they_leave_with_no_gap(sender, rng, stall):
    frames = [rng.bytes(223) for _ in range(4)]
    sender.restart(CCSDS)
    moved = sender.bench.exchange(
        {"frame_sink": list(b"".join(frames))}, {"symbol_source": 4 * 2072}, stall=stall
    )
    words, cycles = map(np.array, moved["symbol_source"])
    symbols = np.stack([words & 1, words >> 1 & 1], axis=1).ravel()
    assert libfec.viterbi(soft(symbols)).tolist() == framed(frames).tolist()
    assert (words >> 2).tolist() == [1, *[0] * 2070, 2] * 4
    assert stall or cycles[-1] - cycles[0] == len(words) - 1


def exchanged(link, sink, words, source, count, verdicts, stall):
    moved = link.bench.exchange(
        {sink: words}, {source: count, "verdict_source": verdicts}, stall=stall
    )
    given = [Verdict(payload & 3) for payload in moved["verdict_source"].payloads]
    return np.array(moved[source].payloads), given, moved[sink].cycles


@pytest.mark.long
@pytest.mark.parametrize("stall", [0, 0.6])
@pytest.mark.parametrize("key", [KEY[:16], KEY], ids=len)
def test_only_frames_whose_ivs_rise_are_sealed(rng, key, stall):
    frames = [open_frame(rng, iv) for iv in (0, 1 << 95, 1 << 95, 7, (1 << 95) + 1)]
    wanted = convolved(framed([sealed(key, frames[i]) for i in (0, 1, 4)]))
    with SimulatedLink(CCSDS, key, receives=False) as link:
        words, verdicts, _ = exchanged(
            link, "frame_sink", list(b"".join(frames)), "symbol_source", 3 * 2072, 5, stall
        )
    assert np.stack([words & 1, words >> 1 & 1], axis=1).ravel().tolist() == wanted.tolist()
    assert [verdict.name for verdict in verdicts] == ["OK", "OK", "REPLAYED", "REPLAYED", "OK"]


@pytest.mark.long
@pytest.mark.parametrize("stall", [0, 0.6])
def test_only_true_and_fresh_frames_are_opened(rng, stall):
    frames = [open_frame(rng, iv) for iv in (0, 1 << 24, (1 << 24) + 1, 1 << 90)]
    true = [sealed(KEY, frame) for frame in frames]
    # A forgery's IV must not count as seen.
    forged = [bytes(b ^ 2 * (i == at) for i, b in enumerate(true[3])) for at in (1, 7, 19, 99, 222)]
    sent = [true[0], true[1], *forged, true[1], true[0], true[2], true[3]]
    words = next(symbol_words([soft(convolved(framed(sent)))])).tobytes()
    with SimulatedLink(CCSDS, KEY, receives=True) as link:
        for _ in range(2):
            data, verdicts, cycles = exchanged(
                link, "symbol_sink", words, "frame_source", 4 * 207, len(sent), stall
            )
            assert data.astype(np.uint8).tobytes() == b"".join(frames)
            assert (data >> 8).tolist() == [1, *[0] * 205, 2] * 4
            assert verdicts == [0, 0, *[Verdict.FORGED] * 5, *[Verdict.REPLAYED] * 2, 0, 0]
            assert stall or cycles[-1] - cycles[0] == len(cycles) - 1
            link.bench.exchange({"key_sink": key_packet(KEY)}, {})
        link.bench.exchange({"key_sink": key_packet(b"")}, {})
        assert not b"".join(link.receive([soft(convolved(framed(true)))]))
        assert link.counts["no_key"] == 4
