"""The operations of `lattice`. Those that are orders wait in a queue, and run one at a time."""

from enum import IntFlag

from litegf.gateware.fabric.port import REGISTER_NAME_BITS, Operation

QUEUE_PLACES = 32
FACTOR = 32  # as d: the polynomial that `multiply` multiplies by
ZERO = 32  # as s
DSA_BIT = 3 * REGISTER_NAME_BITS  # of `a`: the order is in ML-DSA's ring
WORD_WAITS_BIT = 8  # of `progress`
DECOMPRESS_SHIFT = 11


class Verdict(IntFlag):
    LARGE = 1
    OUT_OF_RANGE = 2
    TOO_FEW = 4


def _order(name: str, code: int, doc: str, operands: int = 2) -> Operation:
    return Operation(name, code, doc, operands=operands, returns=False)


TRANSFORM = _order("transform", 0, "d = NTT(d).", 1)
INVERT = _order("invert", 1, "d = 128 NTT⁻¹(d) in ML-KEM, and 256 NTT⁻¹(d) in ML-DSA.", 1)
MULTIPLY = _order(
    "multiply", 2, "d = s + t ∘ `FACTOR`. In ML-KEM t is even, and t + 1 holds its twist.", 1
)
TWIST = _order("twist", 3, "d = x ∘ t, pair by pair. ML-KEM alone.", 1)
SCALE = _order("scale", 4, "d = s + `b` t.")
ROUND = _order("round", 5, "d = s + round(`b` t / q), for `b` below 4,096.")
COMPRESS = _order("compress", 6, "The same, with the rounded number taken mod `b`.")
WIPE = _order("wipe", 7, "Zeroes at least slots 0 to d, `FACTOR` and the buffers.", 1)
UNPACK = _order(
    "unpack", 8, "d = the fields y of s bits in t words of input; `b` − y, unless `b` is 0."
)
DECOMPRESS = _order("decompress", 9, "As `unpack`, to round(`b` y / 2,048). ML-KEM alone.")
UNIFORM = _order(
    "uniform", 10, "As `unpack`, with only the fields whose low 23 bits are below q.", 1
)
BINOMIAL = _order("binomial", 11, "As `unpack`, by SamplePolyCBD. `b` is η, and s is 2η.")
BOUNDED = _order("bounded", 12, "As `unpack`, by CoeffFromHalfByte. `b` is η, and s is 4.")
GIVE = _order("give", 13, "Sends s bits of each x in d to `source`; of `b` − x, unless `b` is 0.")
PACK = _order("pack", 14, "The same, for `get`.")
CHECK = _order("check", 15, "Looks for a coefficient of d outside −`b` to `b`.")

STOP = Operation(
    "stop", 16, "Drops the queue, the verdict, and any input or output.", operands=0, returns=False
)
PUT = Operation("put", 17, "Offers `a` in place of `sink`: 1 if it was taken, else 0.", operands=1)
GET = Operation("get", 18, "The word of a `pack` that waits.", operands=0)
PROGRESS = Operation(
    "progress", 19, "How many orders are queued, plus 256 if a word waits for `get`.", operands=0
)
VERDICT = Operation(
    "verdict",
    20,
    "Reads and clears: 1 if a `check` found one, 2 if an `unpack` met a field above 2`b` "
    "(or of q or more), 4 if an input had too few fields.",
    operands=0,
)

ARITHMETIC = (TRANSFORM, INVERT, MULTIPLY, TWIST, SCALE, ROUND, COMPRESS)
INPUTS = (UNPACK, DECOMPRESS, UNIFORM, BINOMIAL, BOUNDED)
OUTPUTS = (GIVE, PACK, CHECK)
ORDERS = (*ARITHMETIC, WIPE, *INPUTS, *OUTPUTS)
OPERATIONS = (*ORDERS, STOP, PUT, GET, PROGRESS, VERDICT)
