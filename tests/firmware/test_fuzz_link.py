"""Random runs of good and bad blocks, in guarded buffers. The link works the DMA engine itself, so
it runs on the SoC, and not under the sanitizers."""

import binascii
import struct
from random import Random

import pytest
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from reedsolo import ReedSolomonError, RSCodec

from tests.firmware.errors import ERRORS
from tests.firmware.test_link import (
    FRAME,
    TAG,
    WAYS,
    covered,
    damaged,
    encoded,
    iv,
    sealed,
    with_fecf,
)

SIZE = FRAME + TAG
CODES = ERRORS | {"OK": 0}


class Mission:
    """One choice of key, trailer and alignment, and a receiver made of others' code."""

    def __init__(self, rng):
        self.rng, self.key = rng, rng.randbytes(32)
        self.ocf, self.fecf = rng.choice([0, 4]), rng.choice([0, 2])
        self.last = rng.getrandbits(rng.randrange(95)) + 10
        self.options = f" {iv(self.last).hex()}" * 2
        self.options += " ocf" * bool(self.ocf) + " fecf" * bool(self.fecf)
        self.options += f" skew {rng.randrange(16)}"

    def plain(self, number):
        payload = self.rng.randbytes(FRAME - 20 - self.ocf - self.fecf)
        return self.rng.randbytes(8) + iv(number) + payload

    def any_block(self):
        rng = self.rng

        def changed(data, counts):
            places = rng.sample(range(len(data)), rng.choice(counts))
            return damaged(data, places, rng.randrange(1, 256))

        number = self.last + rng.choice([-1, 0, 1, 1, 256, rng.getrandbits(rng.randrange(90))])
        body = sealed(self.key, self.plain(number)) + rng.randbytes(self.ocf)
        whole = changed(with_fecf(changed(body, [0, 0, 0, 1]), self.fecf), [0] * 7 + [1])
        return changed(encoded(whole), [0, 0, 1, 7, 8, 8, 9, 255])

    def receive(self, block):
        try:
            whole = bytes(RSCodec(16).decode(block)[0])
        except ReedSolomonError:
            return "FEC_FAILED", bytes(SIZE)
        if self.fecf and binascii.crc_hqx(whole, 0xFFFF):
            return "FEC_FAILED", bytes(SIZE)
        head, end = whole[:20], SIZE - self.ocf - self.fecf
        try:
            payload = AESGCM(self.key).decrypt(head[8:], whole[20:end], covered(head))
        except InvalidTag:
            return "AESGCM_FORGED", bytes(SIZE)
        if head[8:] <= iv(self.last):
            return "LINK_REPLAYED", bytes(SIZE)
        self.last = int.from_bytes(head[8:], "big")
        return "OK", head + payload + whole[end - TAG :]

    def call(self, soc, operation, data, way=""):
        return soc.command(
            f"test_link {operation} {self.key.hex()} {data.hex()}{self.options} {way}"
        )


@pytest.mark.parametrize("count", [12, pytest.param(150, marks=pytest.mark.long)])
def test_any_blocks_are_judged_as_reedsolo_and_cryptography_do(soc, count):
    met = set()
    for seed in range(count):
        rng = Random(seed)
        mission, blocks, wanted = Mission(rng), b"", []
        for _ in range(rng.randint(1, 6)):
            blocks += (block := mission.any_block())
            wanted.append(mission.receive(block))
        way = rng.choice(["", "in_place "]) + rng.choice(["", *WAYS])
        reply = mission.call(soc, "receive", blocks, way)
        verdicts, frames = zip(*wanted, strict=True)
        results = [each for (each,) in struct.iter_unpack("<i", reply.bytes("results"))]
        assert results == [CODES[verdict] for verdict in verdicts], seed
        assert int(reply["code"]) == len(verdicts) - verdicts.count("OK"), seed
        assert reply.bytes("output") == b"".join(frames), seed
        assert reply.bytes("last") == iv(mission.last), seed
        assert "in_place" in way or reply.bytes("input") == blocks, seed
        met.update(verdicts)
    assert met == {"OK", "FEC_FAILED", "AESGCM_FORGED", "LINK_REPLAYED"}


@pytest.mark.parametrize("count", [4, pytest.param(60, marks=pytest.mark.long)])
def test_any_frames_are_sent_as_they_do(soc, count):
    for seed in range(count):
        rng = Random(seed)
        mission, frames, wanted = Mission(rng), b"", b""
        for number in range(rng.randint(1, 5)):
            plain, ocf = mission.plain(mission.last + 1 + number), rng.randbytes(mission.ocf)
            frames += plain + rng.randbytes(TAG) + ocf + rng.randbytes(mission.fecf)
            wanted += encoded(with_fecf(sealed(mission.key, plain) + ocf, mission.fecf))
        reply = mission.call(soc, "send", frames, rng.choice(["", "unattached"]))
        assert reply["code"] == "0", seed
        assert (reply.bytes("input"), reply.bytes("output")) == (frames, wanted), seed
