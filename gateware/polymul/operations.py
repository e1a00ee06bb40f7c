"""The operations of `polymul`, and the fields of their operands."""

from enum import IntEnum, IntFlag

from litegf.gateware.fabric.port import Operation


class Memory(IntEnum):
    """Also a memory's place in the window, in quarters. The result takes two."""

    A = 0
    B = 1
    RESULT = 2


class Mode(IntFlag):
    FULL = 0
    CYCLIC = 1  # mod x^P + 1
    ACCUMULATE = 2  # add to the result, not replace it
    FOLLOW = 4  # start while a transfer still fills B, and keep behind it


MEMORY_BITS = 2
MODE_BITS = 3


def route(source: Memory, target: Memory) -> int:
    """The operand that names two memories."""
    return source << MEMORY_BITS | target


LENGTH = Operation(
    "length", 0, "Sets P to `a`, from 1 to the built size.", operands=1, returns=False
)
MULTIPLY = Operation(
    "multiply",
    1,
    "Starts RESULT = A·B. In `a`, bit 0 reduces mod x^P + 1, bit 1 adds to RESULT, and bit 2 "
    "follows a transfer into B.",
    operands=1,
    returns=False,
)
COPY = Operation(
    "copy", 2, "Starts a copy from memory `a[3:2]` to memory `a[1:0]`.", operands=1, returns=False
)
ADD = Operation("add", 3, "Starts adding memory `a`, A or B, to RESULT.", operands=1, returns=False)
CLEAR = Operation("clear", 4, "Starts setting memory `a` to 0.", operands=1, returns=False)
WIPE = Operation(
    "wipe", 5, "Starts zeroing every memory and data register.", operands=0, returns=False
)
PERMUTE = Operation(
    "permute",
    6,
    "Starts a gather: bit i of memory `a[1:0]` becomes bit i·`b` mod P of another, `a[3:2]`.",
    returns=False,
)
FLIP_BIT = Operation("flip_bit", 7, "Inverts bit `b` of memory `a`, and returns its old value.")
SET_BIT = Operation("set_bit", 8, "Sets bit `b` of memory `a`, and returns its old value.")
CYCLES = Operation("cycles", 9, "The cycles that the latest job took.", operands=0)
RECEIVE = Operation(
    "receive", 10, "Opens a transfer from `sink` to the window's words `a` to `b`. Returns 1."
)
SEND = Operation("send", 11, "Opens a transfer of those words to `source`. Returns 1.")
MOVING = Operation("moving", 12, "1 while a transfer is open.", operands=0)
STOP = Operation("stop", 13, "Closes the transfer, if any.", operands=0, returns=False)

OPERATIONS = (
    *(LENGTH, MULTIPLY, COPY, ADD, CLEAR, WIPE, PERMUTE, FLIP_BIT, SET_BIT, CYCLES),
    *(RECEIVE, SEND, MOVING, STOP),
)
