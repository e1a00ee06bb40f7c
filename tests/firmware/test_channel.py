"""`channel` from the shell, and `litegf link`'s way to a board."""

import numpy as np
import pytest

from litegf.gateware.channel import Channel
from litegf.host.client import Client
from litegf.host.downlink.board import BoardLink
from tests.downlink import CODES, convolved, marked, noise, open_frame, sealed, soft

CODE = Channel().parsed_code


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def symbols_of(frames, name="ccsds", rate="1/2"):
    bits = [marked(bytes(CODE.encode(frame))) for frame in frames]
    return convolved(np.concatenate(bits), name, rate)


@pytest.mark.long_except("*-ccsds-7/8")
@pytest.mark.parametrize(("name", "rate"), CODES)
def test_both_directions_go_on_from_command_to_command(either_soc, rng, name, rate):
    frames = [rng.bytes(CODE.k) for _ in range(3)]
    link = BoardLink(Client(either_soc), Channel(convolutional=name, rate=rate), None)
    wanted = symbols_of(frames, name, rate)
    assert np.concatenate(list(link.send(frames))).tolist() == wanted[: len(wanted) & ~1].tolist()
    received = link.receive([noise(rng, 33), soft(wanted ^ 1, 0.3, rng)])
    assert b"".join(received) == b"".join(frames)
    assert (link.counts["frames"], link.counts["lost"]) == (3, 0)


def test_lost_forged_and_replayed_frames_are_counted(soc, rng):
    key, frames = rng.bytes(16), [open_frame(rng, iv, CODE.k) for iv in range(3)]
    true = [sealed(key, frame) for frame in frames]
    link = BoardLink(Client(soc), Channel(), key)
    assert next(link.send(frames[:1])).tolist() == symbols_of(true[:1]).tolist()
    symbols = soft(symbols_of([true[0], true[1], sealed(bytes(16), frames[1]), true[0], true[2]]))
    symbols[5000:6500] = noise(rng, 1500)
    assert b"".join(link.receive([symbols])) == frames[0] + frames[2]
    assert [link.counts[name] for name in ("lost", "forged", "replayed")] == [1, 1, 1]


def test_start_drops_what_is_half_done(soc, rng):
    frame = rng.bytes(CODE.k)
    text = soft(symbols_of([frame])).tobytes().hex()
    soc.command("channel start")
    assert soc.command(f"channel receive {text[:6000]}").bytes("frames") == b""
    soc.command("channel start")
    reply = soc.command(f"channel receive {text} end")
    assert (reply.bytes("frames"), reply["lost"], reply["errors"]) == (frame, "0", "0")


def test_a_soc_for_another_code_is_named(soc):
    with pytest.raises(ValueError, match=r"built for g709,depth=1.*--channel-depth 5"):
        BoardLink(Client(soc), Channel(code="ccsds", depth=5), None)
