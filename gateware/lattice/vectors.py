"""Known answers of `lattice`."""

from collections.abc import Iterator

from litegf.gateware.fabric.port import name_registers
from litegf.gateware.fabric.steps import Request, Step
from litegf.gateware.lattice import Lattice
from litegf.gateware.lattice import operations as ops
from litegf.gateware.lattice.rings import DSA, KEM


def vectors(core: Lattice) -> Iterator[Step]:
    """In each ring, x times x is x^2, by way of the transform. One word is all that an `unpack`
    needs to be given, since it leaves the rest of a wiped slot as it is."""
    for ring, modulus in ((0, KEM.modulus), (1 << ops.DSA_BIT, DSA.modulus)):
        yield Request(ops.WIPE, ring | 3)
        for slot, word in ((0, 1 << 1), (3, 1 << 2)):
            yield Request(ops.UNPACK, ring | name_registers(slot, 1, 1), waits=False)
            # The order needs these cycles to leave the queue.
            yield from 3 * [Request(ops.PROGRESS, waits=False)]
            yield Request(ops.PUT, word, gives=1)
        yield from (Request(ops.TRANSFORM, ring | slot) for slot in (0, 3))
        if not ring:
            yield Request(ops.TWIST, name_registers(1, t=0))
        yield Request(ops.SCALE, ring | name_registers(ops.FACTOR, ops.ZERO, 0), 1)
        yield Request(ops.MULTIPLY, ring | name_registers(2, ops.ZERO, 0))
        yield Request(ops.CHECK, ring | 2)
        yield Request(ops.VERDICT, gives=ops.Verdict.LARGE | ops.Verdict.TOO_FEW)
        yield Request(ops.SCALE, ring | name_registers(2, 2, 3), modulus - 1)
        yield from (Request(ops.CHECK, ring | 2), Request(ops.VERDICT, gives=0))
