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
SHARED_WITH_C = "X"


def power() -> Iterator[Steps]:
    """Raises X to the scalar's first `count` digits. Overwrites the table's first two rows."""
    yield copy(LOW, ONE)
    for row in range(2):
        yield repeat(ROW, stash(row, LOW), mul(LOW, LOW, X), NEXT_ENTRY)
    yield copy(X, ONE)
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


PROGRAMS = (power,)
