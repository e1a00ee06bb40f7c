"""The operations that programs are made of, and the pacing of those that wait for nothing."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from amaranth.lib import data

from litegf.gateware.gf2m import multiplier
from litegf.gateware.gf2m import operations as ops

# From an operation's last cycle of issue until another can read its result. At full width, a
# paced operation's source s can take it a cycle sooner, on its way to the register.
MOVE_LATENCY = 3
PRODUCT_LATENCY = multiplier.LATENCY + MOVE_LATENCY


class Action(Enum):
    PAUSE = 0
    NEXT_BIT = 1  # of register s, from the top
    MULTIPLY = 2
    MULTIPLY_ADD = 3  # adds s·t to the product just before it; not at full width
    SQUARE_OF_SUM = 4  # only at full width
    SQUARE = 5  # t times
    COPY = 6
    ADD = 7


PRODUCTS = (Action.MULTIPLY, Action.MULTIPLY_ADD)
MOVES = (Action.SQUARE_OF_SUM, Action.SQUARE, Action.COPY, Action.ADD)

LAYOUT = data.StructLayout(
    {
        "action": Action,
        "d": range(ops.REGISTERS),
        "s": range(ops.REGISTERS),
        "t": ops.COUNT_BITS,
        # The ladder's two points change places as sources, if the last two bits taken differ.
        "conditional": 1,
        "paced": 1,  # it starts at once, as the program has left time for what it needs
    }
)


class Micro(NamedTuple):
    action: Action
    d: int = 0
    s: int = 0
    t: int = 0
    conditional: bool = False
    paced: bool = False

    @classmethod
    def decode(cls, word: int) -> "Micro":
        fields = LAYOUT.from_bits(word)
        return cls(Action(fields.action), *(fields[name] for name in cls._fields[1:]))

    def encode(self) -> int:
        return LAYOUT.const(self._asdict()).as_bits()

    def either(self, source: int) -> set[int]:
        """The registers that a source may be, whichever way the condition falls."""
        return {source, source ^ 1} if self.conditional and source in ops.POINTS else {source}


def paced(loop: Sequence[int], steps: int) -> Iterator[int]:
    """A loop's body, with the pauses that it needs if a product has at least so many steps."""
    body = [Micro.decode(word) for word in loop]
    pauses = [0] * len(body)
    while (index := _first_too_early(body, pauses, steps)) is not None:
        pauses[index] += 1
    for micro, count in zip(body, pauses, strict=True):
        yield from [Micro(Action.PAUSE).encode()] * count
        yield micro._replace(paced=True).encode()


def _first_too_early(body: Sequence[Micro], pauses: Sequence[int], steps: int) -> int | None:
    readable: dict[int, int] = {}  # from which cycle each register is
    fills_d: set[int] = set()  # the cycles in which products pass into D
    cycle = 0
    for index, micro in [*enumerate(body)] * 2:
        cycle += 1 + pauses[index]
        if micro.action in (Action.PAUSE, Action.NEXT_BIT):
            continue
        too_early = any(cycle + (steps == 1) < readable.get(s, 0) for s in micro.either(micro.s))
        if micro.action not in (Action.SQUARE, Action.COPY):
            too_early |= any(cycle < readable.get(t, 0) for t in micro.either(micro.t))
        if micro.action in MOVES:
            # A whole product needs D for one cycle; one by digits needs it until it is complete.
            too_early |= cycle in fills_d if steps == 1 else cycle <= max(fills_d, default=0)
            ready = cycle + MOVE_LATENCY
        else:
            if steps > 1 and micro.action == Action.MULTIPLY:
                too_early |= cycle + multiplier.LATENCY - 1 in fills_d  # when it zeroes D
            cycle += steps - 1
            fills_d.add(cycle + multiplier.LATENCY)
            ready = cycle + PRODUCT_LATENCY
        if too_early or ready <= readable.get(micro.d, 0):
            return index
        readable[micro.d] = ready
    return None
