"""Known answers of `aesgcm`."""

from collections.abc import Iterator

from litegf.gateware.aesgcm import Aesgcm, Command, Verdict, packet
from litegf.gateware.aesgcm import operations as ops
from litegf.gateware.aesgcm.packets import BLOCK_BYTES
from litegf.gateware.fabric.steps import Exchange, Request, Step


def vectors(core: Aesgcm) -> Iterator[Step]:
    """The GCM specification's first test case on the port, and its second on the streams."""
    yield from _on_the_port(packet(Command.KEY, bytes(16)))
    yield from _on_the_port(packet(Command.SEAL, bytes(12), b"", b"", 4), 0xCEFCE258)
    sealed = (0xCEDA8803, 0x92A3B660, 0xB9C228F3, 0x78FEB271, 0xD4476EAB, Verdict.DONE)
    yield Exchange("sink", packet(Command.SEAL, bytes(12), b"", bytes(16), 4), "source", sealed)
    if core.unrolled:
        yield from _on_the_wide_streams()
    yield from _on_the_port(packet(Command.KEY, b""))


def _on_the_wide_streams() -> Iterator[Step]:
    """OpenSSL's answer under the key of zeros. The IV and both parts count up from 0."""
    iv, aad, text = (bytes(range(size)) for size in (12, 5, 20))
    ciphertext = bytes.fromhex("33dc71ef13832b21e9f85056b9e84163caeb24db")
    (tag,) = _blocks(bytes.fromhex("5340799b5339ca4bbd57b5aecfa0fc38"))
    sizes = {"aad_size": len(aad), "text_size": len(text), "tag_size": BLOCK_BYTES}
    keep = (1 << len(text) % BLOCK_BYTES) - 1

    def message(part: bytes, gives: list[int], ends_with: dict[str, int], **beside: int) -> Step:
        beside |= {"iv": int.from_bytes(iv, "little"), **sizes}
        sent = _blocks(aad) + _blocks(part)
        return Exchange("wide_sink", sent, "wide_source", gives, beside, ends_with)

    done, forged = {"verdict": Verdict.DONE, "failed": 0}, {"verdict": Verdict.FORGED, "failed": 1}
    sealed = {"keep": keep, "tag": tag, **done}
    yield message(text, _blocks(ciphertext), sealed, command=Command.SEAL)
    yield message(ciphertext, [0], done, command=Command.VERIFY, tag=tag)
    yield message(ciphertext, [0], forged, command=Command.VERIFY, tag=tag ^ 1)


def _blocks(part: bytes) -> list[int]:
    starts = range(0, len(part), BLOCK_BYTES)
    return [int.from_bytes(part[i : i + BLOCK_BYTES], "little") for i in starts]


def _on_the_port(words: list[int], *results: int) -> Iterator[Step]:
    yield from (Request(ops.PUT, word, waits=False) for word in words)
    yield from (Request(ops.GET, gives=word, waits=False) for word in results)
    yield Request(ops.GET, gives=Verdict.DONE)
