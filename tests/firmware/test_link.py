"""The link on the default SoC's code, RS(255,239). examples/link runs it on CCSDS's."""

import binascii
import hashlib
import random
from contextlib import closing
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from reedsolo import RSCodec

from litegf.gateware.aesgcm import Aesgcm
from litegf.gateware.fec import Fec
from litegf.gateware.fec.streams import MAX_DEPTH
from litegf.host.bench.lab import Lab, measured_preset
from litegf.host.client import Client
from litegf.host.transport.shell import CommandError
from tests.firmware.errors import ERRORS

FRAME, TAG = 239 - 16, 16
MASK = bytes.fromhex("000e00000000ffff") + bytes(12)
# The core holds the plaintext back; it checks and then decrypts; the CPU feeds it.
WAYS = ["", "unheld", "unattached"]


@pytest.fixture
def key(request):
    """The shell remembers the IVs of the key that it had last."""
    return hashlib.sha256(request.node.name.encode()).digest()


def iv(number):
    return number.to_bytes(12, "big")


def frame(number, size=FRAME):
    rng = random.Random(number)
    return rng.randbytes(8) + iv(number) + rng.randbytes(size - 20)


def covered(data, mask=MASK):
    return bytes(a & b for a, b in zip(data[:20], mask, strict=True))


def sealed(key, plain, mask=MASK):
    return plain[:20] + AESGCM(key).encrypt(plain[8:20], plain[20:], covered(plain, mask))


def with_fecf(data, size=2):
    return data + binascii.crc_hqx(data, 0xFFFF).to_bytes(2, "big")[:size]


def encoded(data):
    return bytes(RSCodec(16).encode(data))


def block(key, number):
    return encoded(sealed(key, frame(number)))


def damaged(data, places, bits=0x55):
    return bytes(byte ^ bits * (i in places) for i, byte in enumerate(data))


def call(soc, operation, key, data, options="new new"):
    reply = soc.command(f"test_link {operation} {key.hex()} {data.hex()} {options}")
    return int(reply["code"]), *map(reply.bytes, ("input", "output", "last"))


def test_frames_are_sealed_and_encoded(either_soc, key):
    numbers = [0, 255, 256, 1 << 32, 1 << 95, (1 << 96) - 1]
    blocks = Client(either_soc).link_send(key, list(map(frame, numbers)))
    assert blocks == [block(key, n) for n in numbers]


def test_a_bad_frame_is_counted_and_dropped_and_the_next_is_right(either_soc, key):
    blocks = [
        damaged(block(key, 1), range(239, 248)),  # its tag is right, but nothing vouches for it
        damaged(block(key, 1), range(0, 240, 30)),
        damaged(block(bytes(32), 900), [7]),  # must not raise the count
        *(block(key, 1), block(key, 256), block(key, 255), block(bytes(32), 0)),
    ]
    reply = either_soc.command(f"link receive {key.hex()} {b''.join(blocks).hex()}")
    assert reply["verdicts"] == "beyond_repair ok forged replayed ok replayed forged"
    assert reply.bytes("frames") == frame(1) + frame(256)
    counts = [int(reply[name]) for name in ("errors", "beyond_repair", "forged", "replayed")]
    assert counts == [9, 1, 2, 2]


def test_the_tag_covers_the_virtual_channel_and_the_spi(soc, key):
    flips = [(0, 0xFF), (1, 0xF1), (5, 0xFF), (1, 2), (1, 8), (6, 0x80), (7, 1), (8, 1), (20, 1)]
    blocks = [encoded(damaged(sealed(key, frame(n)), [i], b)) for n, (i, b) in enumerate(flips)]
    forged = [each == "forged" for each in Client(soc).link_receive(key, blocks)]
    assert forged == [False] * 3 + [True] * 6


def test_the_shell_keeps_each_directions_count_until_its_key_changes(soc, key):
    client, other = Client(soc), key[::-1]
    client.link_send(key, [frame(5)])
    assert client.link_receive(other, [block(other, 3)]) == [frame(3)]
    for numbers in ([5], [4], [6, 6], [7, 6]):
        with pytest.raises(CommandError, match="doesn't rise"):
            soc.command(f"link send {key.hex()} {b''.join(map(frame, numbers)).hex()}")
    with pytest.raises(CommandError, match="KEY must have"):
        soc.command("link receive 00 -")
    assert client.link_send(key, [frame(6)]) == [block(key, 6)]
    assert client.link_receive(other, [block(other, 3)]) == ["replayed"]
    assert client.link_send(other, [frame(0)]) == [block(other, 0)]
    assert client.link_receive(key, [block(key, 0)]) == [frame(0)]


def test_sending_leaves_the_frames_alone_and_a_refusal_changes_nothing(soc, key):
    frames = b"".join(frame(n) + bytes(TAG) for n in (8, 9))
    blocks = block(key, 8) + block(key, 9)
    assert call(soc, "send", key, frames, f"{iv(7).hex()} new") == (0, frames, blocks, iv(9))
    refused = (ERRORS["LINK_REPLAYED"], frames, b"\xee" * len(blocks), iv(8))
    assert call(soc, "send", key, frames, f"{iv(8).hex()} new") == refused
    assert call(soc, "send", key, frames, "new new in_place")[:2] == (-1, frames)


def test_the_counts_have_no_default(soc, key):
    for operation, data in (("send", frame(1) + bytes(TAG)), ("receive", block(key, 1))):
        code, _, output, _ = call(soc, operation, key, data, "")
        assert code == ERRORS["LINK_NO_COUNTS"] and set(output) == {0xEE}


@pytest.mark.parametrize("way", WAYS)
def test_no_plaintext_reaches_memory_before_its_tag_is_checked(soc, key, way):
    plain = frame(1)[:20] + b"open" * 50 + b"..."
    for flips, wanted in (([], ("0", "1")), ([238], ("1", "0"))):
        blocks = encoded(damaged(sealed(key, plain), flips)) + block(key, 2)
        reply = soc.command(f"test_link receive {key.hex()} {blocks.hex()} new new {way} watch")
        assert (reply["code"], reply["seen"]) == wanted
        assert reply.bytes("output")[239:-TAG] == frame(2)


@pytest.mark.parametrize("where", [*WAYS, *(f"in_place {way}" for way in WAYS)])
def test_a_dropped_frame_leaves_only_zeros(soc, key, where):
    blocks = [damaged(block(key, 9), range(20)), block(bytes(32), 9), block(key, 7), block(key, 8)]
    code, _, frames, last = call(
        soc, "receive", key, b"".join(blocks), f"new {iv(7).hex()} {where}"
    )
    assert (code, frames[:-TAG], last) == (3, bytes(3 * 239) + frame(8), iv(8))


@pytest.mark.parametrize(("ocf", "fecf"), [(b"clcw", 0), (b"", 2), (b"clcw", 2)])
def test_a_missions_mask_and_trailer(soc, key, ocf, fecf):
    plain, mask = frame(1, FRAME - len(ocf) - fecf), b"\xff" * 20
    options = f"new new mask {mask.hex()}" + " ocf" * bool(ocf) + " fecf" * bool(fecf)
    whole = with_fecf(sealed(key, plain, mask) + ocf, fecf)
    given = plain + bytes(TAG) + ocf + bytes(fecf)
    assert call(soc, "send", key, given, options)[2] == encoded(whole)
    code, _, opened, _ = call(soc, "receive", key, encoded(whole), options)
    assert (code, opened) == (0, plain + whole[len(plain) :])
    assert call(soc, "receive", key, encoded(damaged(whole, [238])), options)[0] == bool(fecf)


@pytest.mark.parametrize("way", WAYS)
def test_frames_at_every_alignment_keep_their_tags_and_trailers(soc, key, way):
    """A frame has 239 bytes, so each starts at another place in a word."""
    plains = [frame(n, FRAME - 2) for n in range(5)]
    wholes = [with_fecf(sealed(key, plain)) for plain in plains]
    blocks, given = b"".join(map(encoded, wholes)), b"".join(p + bytes(TAG + 2) for p in plains)
    assert call(soc, "send", key, given, "new new fecf")[2] == blocks
    code, _, opened, _ = call(soc, "receive", key, blocks, f"new new fecf {way}")
    assert (code, opened) == (
        0,
        b"".join(p + w[len(p) :] for p, w in zip(plains, wholes, strict=True)),
    )


def test_bad_frames_in_a_run_of_transfers(soc, key):
    """Each frame's transfers lie between those of its neighbours."""
    blocks = [block(key, n) for n in (1, 2, 3, 3, 4, 2, 3, 5, 6, 7, 8, 9)]
    blocks[8], blocks[10] = block(bytes(32), 99), damaged(blocks[10], range(9))
    verdicts = [1, 2, 3, "replayed", 4, "replayed", "replayed", 5, "forged", 7, "beyond_repair", 9]
    wanted = [each if isinstance(each, str) else frame(each) for each in verdicts]
    assert Client(soc).link_receive(key, blocks) == wanted


def test_the_client_splits_frames_into_lines(soc, key, monkeypatch):
    client, lines = Client(soc), []
    monkeypatch.setitem(soc.fixed_info, "line_limit", "4000")
    client._run = lambda line: lines.append(line) or Client._run(client, line)
    frames = list(map(frame, range(9)))
    with pytest.raises(ValueError, match="frame 8's IV"):
        client.link_send(key, [*frames[:8], frames[7]])
    blocks = client.link_send(key, frames)
    assert blocks == [block(key, n) for n in range(9)]
    assert client.link_receive(key, [*blocks, blocks[0]]) == [*frames, "replayed"]
    assert len(lines) > 4 and max(map(len, lines)) < 4000


def test_no_frames(soc, key):
    assert Client(soc).link_send(key, []) == Client(soc).link_receive(key, []) == []


def test_frames_of_the_wrong_size_are_not_run_together(soc, key):
    with pytest.raises(ValueError, match="223 bytes"):
        Client(soc).link_send(key, [bytes(FRAME - 1), bytes(FRAME + 1)])
    with pytest.raises(CommandError, match="not a multiple of 255"):
        soc.command(f"link receive {key.hex()} 00")


@pytest.mark.long
def test_after_a_fault_the_count_is_that_of_the_last_frame_delivered(soc, key):
    numbers, codes = range(1, 9), set()
    frames = [frame(n) + sealed(key, frame(n))[-TAG:] for n in numbers]
    blocks = b"".join(block(key, n) for n in numbers)
    for delay in range(4700, 5900, 200):
        options = f"new {iv(0).hex()} upset {delay}"
        code, _, output, last = call(soc, "receive", key, blocks, options)
        delivered = int.from_bytes(last, "big")
        assert code < 0 < delivered < len(frames)
        assert output == b"".join(frames[:delivered]).ljust(len(output), b"\0")
        codes.add(code)
    assert ERRORS["DMA_STALLED"] in codes


@pytest.mark.long
@pytest.mark.parametrize("code", ["g709", "g709,n=100,k=84"], ids=["in-place", "by-packets"])
def test_the_deepest_interleaving(code, key):
    preset = replace(measured_preset(), cores=(Fec(code=code, depth=MAX_DEPTH), Aesgcm()))
    with closing(Lab()) as lab, lab.start(preset) as shell:
        client, size = Client(shell), int(shell.command("info")["link_frame_bytes"])
        frames = [frame(n, size) for n in (1, 2)]
        blocks = [damaged(each, range(5, 100)) for each in client.link_send(key, frames)]
        assert client.link_receive(key, blocks) == frames
