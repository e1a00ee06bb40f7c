"""Powers, and so inverses and roots, in any field."""

from collections.abc import Iterator

from litegf.gateware.fabric.sequencer import Steps, repeat
from litegf.gateware.mpint.programs.language import (
    COUNT,
    NEXT_DIGIT,
    NEXT_ENTRY,
    ONE,
    ROW,
    copy,
    mul,
    recall,
    select,
    sqr,
    stash,
)

LOW, HIGH, X = range(ONE - 3, ONE)
SHARED_WITH_C = "LOW X"


def power_table() -> Iterator[Steps]:
    """Fills the table's first two rows with the powers of X, from the 0th."""
    yield copy(LOW, ONE)
    for row in range(2):
        yield repeat(ROW, stash(row, LOW), mul(LOW, LOW, X), NEXT_ENTRY)


def power_digits() -> Iterator[Steps]:
    """X is a power of that base. Appends the scalar's first `count` digits to its exponent."""
    yield repeat(
        COUNT,
        NEXT_DIGIT,
        sqr(X, X),
        recall(LOW, 0),
        recall(HIGH, 1),
        sqr(X, X),
        select(LOW, LOW, HIGH),
        sqr(X, X),
        sqr(X, X),
        mul(X, X, LOW),
    )


PROGRAMS = (power_table, power_digits)
