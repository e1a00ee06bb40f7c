"""What every core's parameter object provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.catalogue.fields import Field
from litegf.gateware.fabric.port import IDENTIFY, STATUS_BITS, Operation, PortSignature, Window
from litegf.gateware.fabric.steps import Request, Step
from litegf.gateware.fabric.stream import Stream

T = TypeVar("T")

# What a C macro can stand for: a number, a string, or a braced initialiser.
Constant = int | str | tuple["Constant", ...]


def option(
    default: T, doc: str, *, parse: Callable[[str], T] | None = None, show: Callable[[T], str] = str
) -> T:
    """A field that users set as `--CORE-FIELD VALUE`.

    `parse` reads the typed value and raises ValueError on a bad one; an int, a str or a bool
    needs none. `show` is its inverse.
    """
    return field(default=default, metadata={"doc": doc, "parse": parse, "show": show})


class Area(NamedTuple):
    """Internal: a core's size on Artix-7."""

    luts: int
    block_rams: float = 0  # RAMB36


@dataclass(frozen=True, kw_only=True)
class Core(ABC):
    """A core's build parameters. Subclasses raise ValueError from `__post_init__`."""

    name: ClassVar[str]
    number: ClassVar[int]  # unique, and part of the identity
    operations: ClassVar[tuple[Operation, ...]]  # without IDENTIFY and STATUS
    funct3: ClassVar[range] = range(0)  # empty for a core on the bus alone
    # Internal: it works long between transfers and routes fast, so it takes --core-clk-freq.
    own_clock: ClassVar[bool] = False

    @property
    def identity(self) -> int:
        """ASCII "GF", the core's number, and the version of the port."""
        return 0x4746_0001 | self.number << 8

    @property
    def window(self) -> Window | None:
        return None

    @property
    def streams(self) -> tuple[Stream, ...]:
        """They work with no traffic on the port, and so with no CPU."""
        return ()

    @property
    def signature(self) -> wiring.Signature:
        """The component's ports. `done` pulses for a cycle when background work ends."""
        members = {"port": In(PortSignature()), "status": Out(STATUS_BITS), "done": Out(1)}
        if self.window:
            members["window"] = In(self.window.signature)
        members |= {stream.name: stream.flow(stream.signature) for stream in self.streams}
        return wiring.Signature(members)

    @abstractmethod
    def create(self) -> wiring.Component:
        """The hardware, with the ports of `signature`, in the `sync` domain."""

    @property
    def narrow(self) -> "Core":
        """The same core with only streams of a symbol a transfer, which is how firmware sees it."""
        return self

    def create_converter(self, stream: str) -> wiring.Component:
        """A `sink` and a `source` that make the named stream into that of `narrow`."""
        raise ValueError(f"{self.name}'s stream '{stream}' has no converter to a narrow one")

    if not TYPE_CHECKING:  # which would then accept any attribute

        def __getattr__(self, name: str) -> Any:
            """Advises whoever takes the parameters for the hardware."""
            kind = type(self).__name__
            advice = f"{kind}() holds a core's parameters: {kind}().create() is its component"
            if name == "elaborate":
                raise TypeError(advice)
            if name in ("port", "status", "done"):
                raise AttributeError(advice)
            return object.__getattribute__(self, name)

    def constants(self) -> Mapping[str, Constant]:
        """Internal: what C needs to know. Each becomes the macro `LGF_<CORE>_<KEY>`."""
        return {}

    def vectors(self) -> Iterator[Step]:
        """Internal: known answers for this build, from the core's `vectors.py`. They hold after a
        reset, and again after themselves."""
        yield Request(IDENTIFY, gives=self.identity)
        yield from import_module(f"litegf.gateware.{self.name}.vectors").vectors(self)

    def settings(self) -> dict[str, str]:
        """Each option as a user would type it."""
        values: dict[str, Any] = vars(self)
        return {f.name: f.metadata["show"](values[f.name]) for f in fields(self)}

    @property
    def wait_bound(self) -> int | None:
        """Internal: the most cycles on end for which the port offers no response, while it owes
        one or holds requests off. The proofs and the tests hold a core to it."""
        return None

    @property
    def binary_fields(self) -> tuple[Field, ...]:
        """Internal: the fields GF(2^m) that it is built for, in the order of their numbers."""
        return ()

    def estimated_area(self) -> Area | None:
        """Internal: its area without synthesis, if it has a model of that."""
        return None

    def without_dsps(self) -> "Core":
        """Internal: the same core for a build without DSPs.

        A core that multiplies integers can do better there than the logic that yosys would make.
        """
        return self
