"""Known answers of `hqc`."""

from collections.abc import Iterator

from litegf.gateware.fabric.steps import A, Request, Step
from litegf.gateware.hqc import Hqc
from litegf.gateware.hqc import operations as ops


def vectors(core: Hqc) -> Iterator[Step]:
    """At a length of 2^14, a random word's top 14 bits are the position."""
    yield Request(ops.START, ops.MIN_BITS)
    yield from (Request(ops.DRAW_NOISE, 1, waits=False), Request(ops.PUT, 5 << 18))
    yield from (Request(ops.ADD, 1, waits=False), Request(ops.PUT, A))
    yield Request(ops.GET, 0, gives=A ^ 1 << 5)
    yield from (Request(ops.TEST, 1), Request(ops.VERDICT, gives=ops.Verdict.NONZERO))
