"""Known answers of `aesgcm`."""

from collections.abc import Iterator

from litegf.gateware.aesgcm import Aesgcm, Command, Verdict, packet
from litegf.gateware.aesgcm import operations as ops
from litegf.gateware.fabric.steps import Exchange, Request, Step


def vectors(core: Aesgcm) -> Iterator[Step]:
    """The GCM specification's first test case on the port, and its second on the streams."""
    yield from _on_the_port(packet(Command.KEY, bytes(16)))
    yield from _on_the_port(packet(Command.SEAL, bytes(12), b"", b"", 4), 0xCEFCE258)
    sealed = (0xCEDA8803, 0x92A3B660, 0xB9C228F3, 0x78FEB271, 0xD4476EAB, Verdict.DONE)
    yield Exchange("sink", packet(Command.SEAL, bytes(12), b"", bytes(16), 4), "source", sealed)
    yield from _on_the_port(packet(Command.KEY, b""))


def _on_the_port(words: list[int], *results: int) -> Iterator[Step]:
    yield from (Request(ops.PUT, word, waits=False) for word in words)
    yield from (Request(ops.GET, gives=word, waits=False) for word in results)
    yield Request(ops.GET, gives=Verdict.DONE)
