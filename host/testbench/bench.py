"""One core under Verilator, driven from Python at its command port, window and streams."""

import ctypes
from array import array
from collections.abc import Mapping, Sequence
from ctypes import c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from typing import NamedTuple, TypeVar

from amaranth.lib.wiring import In, Out

from litegf.gateware.core import Core
from litegf.gateware.fabric.port import (
    STATUS,
    Operation,
    Status,
)
from litegf.host.testbench.model import LIMB_BITS, build, limbs

Request = tuple[Operation | int, int, int]
_Bench = TypeVar("_Bench", bound="Testbench")

_FOREVER = (1 << 64) - 1
_FAULTS = {
    1: "the core gave no response in time",
    2: "the core changed a response that was waiting",
    3: "the core gave a response that nothing asked for",
    4: "nothing moved on the core's streams in time",
    5: "the core changed or withdrew a payload that was waiting",
}


class ProtocolError(Exception):
    """The core broke the rules of the command port or of a stream."""


class Moved(NamedTuple):
    """What passed on a stream, and in which cycles. `Stream.values` picks out a field."""

    payloads: Sequence[int]
    cycles: Sequence[int]


class _Transfer(ctypes.Structure):
    _fields_ = (
        ("payloads", c_void_p),
        ("cycles", c_void_p),
        ("count", c_size_t),
        ("moved", c_size_t),
        ("stall", c_double),
    )


def _to_limbs(payloads: Sequence[int] | bytes, count: int) -> "array[int]":
    if count > 1 and not isinstance(payloads, bytes):
        payloads = b"".join(each.to_bytes(count * LIMB_BITS // 8, "little") for each in payloads)
    return array("Q", payloads)


def _from_limbs(buffer: "array[int]", count: int) -> Sequence[int]:
    if count == 1:
        return buffer
    return [int.from_bytes(buffer[i : i + count], "little") for i in range(0, len(buffer), count)]


class Testbench:
    """`core` after power-up and one reset. Its registers and memories are random by `seed`, and
    so is each payload while it isn't valid."""

    __test__ = False  # pytest would collect the name

    def __init__(self, core: Core, *, seed: int = 1) -> None:
        self.core = core
        self._library = build(core)
        # Verilator takes a seed of 0 to mean an unrepeatable one.
        self._model: c_void_p | None = c_void_p(self._library.bench_open(seed % 0x7FFF_FFFF + 1))
        self.reset()

    def __enter__(self: _Bench) -> _Bench:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._model:
            self._library.bench_close(self._model)
        self._model = None

    @property
    def _handle(self) -> c_void_p:
        if not self._model:
            raise ValueError("the test bench is closed")
        return self._model

    @property
    def cycles(self) -> int:
        """Clock edges since power-up."""
        return self._library.bench_cycles(self._handle)

    @property
    def done_pulses(self) -> int:
        """Cycles in which `done` was high."""
        return self._library.bench_done_pulses(self._handle)

    @property
    def status(self) -> Status:
        """The status output, read without a clock edge."""
        return Status(self._library.bench_status(self._handle))

    def reset(self) -> None:
        """Holds reset for one cycle."""
        self._library.bench_reset(self._handle)

    def tick(self, cycles: int = 1) -> None:
        self._library.bench_tick(self._handle, c_uint64(cycles), 0)

    def wait(self, limit: int = 10_000_000) -> int:
        """Runs until the core isn't busy, and returns the cycles that this took."""
        start = self.cycles
        self._library.bench_tick(self._handle, c_uint64(limit), c_int(Status.BUSY))
        if Status.BUSY in self.status:
            raise ProtocolError(f"the core is still busy after {limit} cycles")
        return self.cycles - start

    def run(
        self,
        requests: Sequence[Request],
        *,
        stall: float = 0.0,
        seed: int = 1,
        patience: int = 1_000_000,
    ) -> list[int]:
        """Sends `requests` back to back, and returns their responses.

        Each stream stalls in a cycle with probability `stall`. N requests to a core that answers
        each in the next cycle take N + 1 cycles.
        """
        return self._run(requests, stall, seed, patience, abandon=False)

    def issue(self, operation: Operation | int, a: int = 0, b: int = 0) -> int:
        return self.run([(operation, a, b)])[0]

    def interrupt(self, requests: Sequence[Request], *, after: int) -> None:
        """Sends `requests`, and resets the core `after` cycles past the last one's acceptance."""
        self._run(requests, 0.0, 1, 1_000_000, abandon=True)
        self.tick(after)
        self.reset()

    def errors(self) -> Status:
        """Reads and clears the error flags."""
        return Status(self.issue(STATUS)) & ~Status.BUSY

    def exchange(
        self,
        send: Mapping[str, Sequence[int] | bytes],
        receive: Mapping[str, int],
        *,
        stall: float | Mapping[str, float] = 0.0,
        seed: int = 1,
        patience: int = 100_000,
        cycles: int | None = None,
    ) -> dict[str, Moved]:
        """Sends these payloads and receives so many, by each stream's name, all at the same time.

        Bytes stand for payloads in 64-bit limbs, as numpy's `tobytes` gives them. Each stream
        stalls in a cycle with probability `stall`. With `cycles`, the run ends after so many at
        the latest.
        """
        flows = {stream.name: stream.flow for stream in self.core.streams}
        for names, flow, verb in ((send, In, "takes"), (receive, Out, "gives")):
            if wrong := [name for name in names if flows.get(name) != flow]:
                raise ValueError(f"{self.core.name} {verb} no stream '{wrong[0]}'")
        stalls = stall if isinstance(stall, Mapping) else dict.fromkeys(flows, stall)
        transfers, buffers = (_Transfer * len(flows))(), []
        for transfer, stream in zip(transfers, self.core.streams, strict=True):
            name, size = stream.name, limbs(stream)
            if name in send:
                payloads = _to_limbs(send[name], size)
            else:
                payloads = array("Q", [0]) * (size * receive.get(name, 0))
            times = array("Q", [0]) * (len(payloads) // size)
            buffers.append((payloads, size, times))
            transfer.payloads, transfer.count = payloads.buffer_info()[0], len(times)
            transfer.cycles, transfer.stall = times.buffer_info()[0], stalls.get(name, 0)
        limits = (patience, _FOREVER) if cycles is None else (_FOREVER, cycles)
        if fault := self._library.bench_exchange(
            self._handle, transfers, c_uint32(seed), *map(c_uint64, limits)
        ):
            raise ProtocolError(_FAULTS[fault])
        return {
            name: Moved(_from_limbs(payloads[: each.moved * size], size), times[: each.moved])
            for name, each, (payloads, size, times) in zip(flows, transfers, buffers, strict=True)
        }

    def write(self, offset: int, data: bytes) -> None:
        """Writes to the window, from the byte `offset`."""
        self._check_range(offset, len(data))
        self._library.bench_write(self._handle, c_size_t(offset), data, c_size_t(len(data)))

    def read(self, offset: int, size: int) -> bytes:
        self._check_range(offset, size)
        data = ctypes.create_string_buffer(size)
        self._library.bench_read(self._handle, c_size_t(offset), data, c_size_t(size))
        return data.raw

    def _check_range(self, offset: int, size: int) -> None:
        if not self.core.window or not 0 <= offset <= self.core.window.size - size:
            raise ValueError(f"{self.core.name} has no window of {size} bytes at {offset:#x}")

    def _run(
        self, requests: Sequence[Request], stall: float, seed: int, patience: int, *, abandon: bool
    ) -> list[int]:
        words = [
            word
            for op, a, b in requests
            for word in (op.code if isinstance(op, Operation) else op, a, b)
        ]
        responses = (c_uint32 * len(requests))()
        fault = self._library.bench_run(
            self._handle,
            (c_uint32 * len(words))(*words),
            responses,
            c_size_t(len(requests)),
            c_double(stall),
            c_uint32(seed),
            c_uint64(patience),
            abandon,
        )
        if fault:
            raise ProtocolError(_FAULTS[fault])
        return list(responses)
