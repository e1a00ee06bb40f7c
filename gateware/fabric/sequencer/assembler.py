"""Checks programs, and lays them out as the words of a ROM."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from amaranth.lib import data

from litegf.gateware.fabric.sequencer.language import Call, Public, Steps, calls, check, flatten

Body = tuple[int | Call, ...]

# The words that are already on their way when one takes effect.
PREFETCH = 2
# The cycles in which no operation leaves: for a call, and for a body that needs an END.
CALL_CYCLES, END_CYCLES = 5, 3


class Kind(Enum):
    OPERATION = 0
    CLOSING = 1  # an operation, with only PREFETCH more before its body ends
    CALL = 2
    END = 3  # of a body that can't use CLOSING


def _closes_early(body: Body) -> bool:
    return len(body) > PREFETCH and all(isinstance(step, int) for step in body[-PREFETCH - 1 :])


def _times(step: Call, inputs: Mapping[str, int]) -> int:
    return step.times if isinstance(step.times, int) else inputs[step.times.name]


def _depth(body: Body) -> int:
    return max((1 + _depth(step.body) for step in body if isinstance(step, Call)), default=0)


@dataclass(frozen=True, eq=False)
class Rom:
    """Program number n starts at word 2n, which calls its body."""

    width: int  # of an operation
    programs: Mapping[str, Body]

    def number(self, program: str) -> int:
        return list(self.programs).index(program)

    def constants(self) -> dict[str, int]:
        """The programs' numbers, for a core's `constants`."""
        return {f"PROGRAM_{name.upper()}": self.number(name) for name in self.programs}

    def trace(self, program: str, **inputs: int) -> Iterator[int]:
        """The operations that a program issues, for these values of its public inputs."""

        def run(body: Body) -> Iterator[int]:
            for step in body:
                if isinstance(step, int):
                    yield step
                    continue
                for _ in range(_times(step, inputs)):
                    yield from run(step.body)

        return run(self.programs[program])

    def longest_run(self, program: str, cycles: Callable[[int], int], **inputs: int) -> int:
        """The most cycles that a program takes, given the most that each operation does."""

        def run(body: Body) -> int:
            steps = (
                cycles(step)
                if isinstance(step, int)
                else CALL_CYCLES + _times(step, inputs) * run(step.body)
                for step in body
            )
            return sum(steps) + END_CYCLES * (not _closes_early(body))

        return PREFETCH + run((Call(1, self.programs[program]),))

    @cached_property
    def _entries(self) -> Body:
        return tuple(Call(1, body) for body in self.programs.values())

    @cached_property
    def inputs(self) -> tuple[Public, ...]:
        counts = (each.times for each in calls(self._entries))
        return tuple(dict.fromkeys(count for count in counts if isinstance(count, Public)))

    @cached_property
    def depth(self) -> int:
        """The most calls that are open at once."""
        return _depth(self._entries)

    @cached_property
    def _bodies(self) -> list[Body]:
        shared = dict.fromkeys(each.body for each in calls(self._entries))
        return [*((entry,) for entry in self._entries), *shared]

    @cached_property
    def call_layout(self) -> data.StructLayout:
        """A call runs the body at `target`, `times` times or as often as `inputs[source - 1]`."""
        fixed = [each.times for each in calls(self._entries) if isinstance(each.times, int)]
        size = sum(len(body) + (not _closes_early(body)) for body in self._bodies)
        return data.StructLayout(
            {
                "target": range(size),
                "times": range(max(fixed) + 1),
                "source": range(len(self.inputs) + 1),
            }
        )

    @cached_property
    def layout(self) -> data.StructLayout:
        return data.StructLayout({"payload": max(self.width, self.call_layout.size), "kind": Kind})

    @cached_property
    def words(self) -> tuple[int, ...]:
        addresses, size = {}, 0
        for body in self._bodies:
            addresses[body] = size
            size += len(body) + (not _closes_early(body))

        def word(kind: Kind, payload: int = 0) -> int:
            return kind.value << self.layout["kind"].offset | payload

        def call_word(step: Call) -> int:
            fields = {"target": addresses[step.body]}
            if isinstance(step.times, int):
                fields["times"] = step.times
            else:
                fields["source"] = 1 + self.inputs.index(step.times)
            return word(Kind.CALL, self.call_layout.const(fields).as_bits())

        words = []
        for body in self._bodies:
            words += [word(Kind.OPERATION, s) if isinstance(s, int) else call_word(s) for s in body]
            if _closes_early(body):
                words[-PREFETCH - 1] |= word(Kind.CLOSING)
            else:
                words.append(word(Kind.END))
        return tuple(words)


def assemble(programs: Mapping[str, Steps], *, width: int) -> Rom:
    """Programs by name, whose operations have `width` bits. They are numbered in this order."""
    bodies = {name: tuple(flatten(steps)) for name, steps in programs.items()}
    for name, body in bodies.items():
        check(name, body)
        for step in (*body, *(step for each in calls(body) for step in each.body)):
            if isinstance(step, int) and not 0 <= step < 1 << width:
                raise ValueError(f"the operation {step:#x} of {name} doesn't fit {width} bits")
    return Rom(width, bodies)
