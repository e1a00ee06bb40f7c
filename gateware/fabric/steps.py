"""The steps of a core's known answers, which an export's test bench and the BIOS both play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from litegf.gateware.fabric.port import WORD_BITS, Operation

# FIPS 197 multiplies these: the product is 2b79, and c1 in AES's field.
A, B, PRODUCT = 0x57, 0x83, 0x2B79


@dataclass(frozen=True)
class Request:
    """An operation on the command port. Then `status` is read until the core isn't busy, and must
    show no error."""

    operation: Operation
    a: int = 0
    b: int = 0
    gives: int | None = None
    index: int = 0  # for an operation with a run of codes
    waits: bool = True  # False where the core stays busy until later steps have fed it

    @property
    def code(self) -> int:
        return self.operation.codes[self.index]


@dataclass(frozen=True)
class Store:
    """A word into the window."""

    offset: int  # in bytes
    word: int


@dataclass(frozen=True)
class Load:
    """A word from the window."""

    offset: int
    gives: int


@dataclass(frozen=True)
class Exchange:
    """One packet goes into a stream, while one comes out of another.

    The sink's sideband is `beside` throughout, and 0 in its other fields. Of the source's, the last
    transfer must have `ends_with`. Both are only for streams that the DMA leaves alone.
    """

    sink: str
    data: Sequence[int]
    source: str
    gives: Sequence[int]
    beside: Mapping[str, int] = field(default_factory=dict)
    ends_with: Mapping[str, int] = field(default_factory=dict)


Step = Request | Store | Load | Exchange


def words(number: int, count: int) -> list[int]:
    """The lowest first."""
    return [number >> WORD_BITS * i & (1 << WORD_BITS) - 1 for i in range(count)]
