"""The operations of `sha2`."""

from litegf.gateware.fabric.port import Operation

START = Operation(
    "start",
    0,
    "Clears the core, for SHA-256 if `a` is 256, or for SHA-384 and -512 if it is 512.",
    operands=1,
    returns=False,
)
LOAD = Operation("load", 1, "Adds `a` to the state's next word.", operands=1, returns=False)
READ = Operation("read", 2, "The state's next word.", operands=0)
ABSORB = Operation(
    "absorb",
    3,
    "Takes `a` as the block's next word. The last word compresses.",
    operands=1,
    returns=False,
)
TAKE = Operation(
    "take", 4, "Absorbs words from `sink`, up to the end of a packet.", operands=0, returns=False
)

OPERATIONS = (START, LOAD, READ, ABSORB, TAKE)
