"""What programs are written in.

A program is a core's operations, as numbers, in lists or generators nested to any depth:

    def power():
        yield copy(RESULT, ONE)
        yield repeat(EXPONENT_BITS, square(RESULT), multiply_if_next_bit(RESULT, BASE))

There is one kind of control: a body runs a number of times that is fixed or public. So every
program ends, and the operations that it issues depend on its public inputs alone.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NoReturn, TypeAlias


class SecretBranchError(ValueError):
    """A program's flow would depend on a secret."""


@dataclass(frozen=True)
class Public:
    """A number that the core gives the sequencer at run time, and that timing may reveal."""

    name: str
    bits: int = 1

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self.name} is known only at run time: use when() or repeat()")


@dataclass(frozen=True)
class Secret:
    """A value that operations may take as data, such as the next bit of a scalar."""

    name: str

    def __bool__(self) -> NoReturn:
        raise SecretBranchError(f"a program may not branch on the secret {self.name}")


@dataclass(frozen=True)
class Call:
    times: int | Public | Secret
    body: tuple["int | Call", ...]


Steps: TypeAlias = "int | Call | Iterable[Steps]"


def flatten(steps: Steps) -> Iterator[int | Call]:
    if isinstance(steps, int | Call):
        yield steps
    else:
        for step in steps:
            yield from flatten(step)


def repeat(times: int | Public | Secret, *body: Steps) -> Call:
    """A loop, which may run 0 times. Equal bodies share their place in the ROM."""
    return Call(times, tuple(flatten(body)))


def call(*body: Steps) -> Call:
    """A subroutine."""
    return repeat(1, *body)


def when(flag: Public | Secret, *body: Steps) -> Call:
    if isinstance(flag, Public) and flag.bits != 1:
        raise ValueError(f"{flag.name} has {flag.bits} bits, so it is no condition")
    return repeat(flag, *body)


def calls(steps: Iterable[int | Call]) -> Iterator[Call]:
    """Every call, at any depth."""
    for step in steps:
        if isinstance(step, Call):
            yield step
            yield from calls(step.body)


def check(name: str, steps: Iterable[int | Call]) -> None:
    """Refuses a program whose flow can depend on anything but constants and public inputs."""
    for each in calls(steps):
        if not isinstance(each.times, int | Public):
            raise SecretBranchError(f"the flow of {name} depends on the secret {each.times.name}")
        if isinstance(each.times, int) and each.times < 0:
            raise ValueError(f"{name} repeats something {each.times} times")
