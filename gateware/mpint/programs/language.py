"""The operations that programs are made of.

A program may read the scalar, but only into a `digit` of four bits that picks operands: its top
bit is the condition, and the others are an entry in a row of the table. A row has eight entries.

A result is ready 16 cycles after its operation's last step, and operations start in order. So
formulas are ordered, and given registers of their own, to keep other work between a result and its
first use.
"""

from enum import Enum, IntEnum

from amaranth.lib import data

from litegf.gateware.fabric.sequencer import Public, Steps
from litegf.gateware.mpint.montgomery import Action
from litegf.gateware.mpint.operations import COUNT_BITS, REGISTERS

DIGIT_BITS = 4
ROW = 1 << DIGIT_BITS - 1
OPERATION = data.StructLayout({"action": Action, "d": 5, "x": 5, "y": 5})

# What `run` gives a program.
COUNT, FLAG = Public("count", COUNT_BITS), Public("flag")
# Holds 1 for every program. None writes it, or the registers above.
ONE = REGISTERS - 3


class DigitAction(IntEnum):
    """At least one other operation must stand between two that read the scalar."""

    NEXT_BIT = 12  # becomes the condition
    NEXT_DIGIT = 13
    NEXT_ENTRY = 14
    FIRST_ENTRY = 15  # which also clears the condition, as a program's start does


NEXT_BIT, NEXT_DIGIT, NEXT_ENTRY, FIRST_ENTRY = DigitAction


def _operation(action: Enum, d: int, x: int, y: int = 0) -> int:
    return OPERATION.const({"action": action, "d": d, "x": x, "y": y}).as_bits()


def mul(d: int, x: int, y: int) -> int:
    return _operation(Action.MUL, d, x, y)


def scale(d: int, x: int, y: int) -> int:
    """A product by a y below 2^64."""
    return _operation(Action.SCALE, d, x, y)


def sqr(d: int, x: int) -> int:
    return _operation(Action.SQR, d, x)


def sqr_either(d: int, x: int, y: int) -> int:
    """y² if the condition holds, and x² otherwise."""
    return _operation(Action.SQR_EITHER, d, x, y)


def add(d: int, x: int, y: int) -> int:
    return _operation(Action.ADD, d, x, y)


def sub(d: int, x: int, y: int) -> int:
    return _operation(Action.SUB, d, x, y)


def copy(d: int, x: int, count: int = 1) -> Steps:
    """Of so many registers in a row."""
    return [_operation(Action.COPY, d + i, x + i) for i in range(count)]


def swap(x: int, y: int) -> int:
    return _operation(Action.SWAP, 0, x, y)


def select(d: int, x: int, y: int) -> int:
    return _operation(Action.SELECT, d, x, y)


def stash(row: int, x: int) -> int:
    return _operation(Action.STASH, 0, x, row)


def recall(d: int, row: int) -> int:
    return _operation(Action.RECALL, d, 0, row)
