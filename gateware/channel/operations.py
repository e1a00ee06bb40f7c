"""The operations of `channel`. The streams need none of them."""

from litegf.gateware.fabric.port import Operation

FRAMES = Operation("frames", 0, "Frames received.", operands=0)
LOST = Operation("lost", 1, "Frames that were sent, and could not be repaired.", operands=0)
LOCKS_LOST = Operation("locks_lost", 2, "Times that the markers stopped or moved.", operands=0)
CORRECTIONS = Operation("corrections", 3, "Bytes that `fec` changed for the frames.", operands=0)
SYMBOLS = Operation("symbols", 4, "Symbols of the blocks behind sure markers.", operands=0)
ERRORS = Operation("errors", 5, "Those of them whose sign the decoder overruled.", operands=0)
BLOCKS = Operation("blocks", 6, "Blocks begun on `block_source`.", operands=0)
ZERO = Operation("zero", 7, "Sets every counter to 0.", operands=0, returns=False)
CONFIGURE = Operation(
    "configure",
    8,
    "Empties the core, and takes `a` as its settings. The counters stay.",
    operands=1,
    returns=False,
)

COUNTERS = (FRAMES, LOST, LOCKS_LOST, CORRECTIONS, SYMBOLS, ERRORS, BLOCKS)
OPERATIONS = (*COUNTERS, ZERO, CONFIGURE)
