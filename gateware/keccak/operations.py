"""The operations of `keccak`."""

from litegf.gateware.fabric.port import Operation

START = Operation(
    "start",
    0,
    "Clears the state and the position, and sets the rate to `a` lanes, 1 to 25.",
    operands=1,
    returns=False,
)
ABSORB = Operation(
    "absorb",
    1,
    "Adds `a` to the word at the position, and moves on. The rate's last word permutes.",
    operands=1,
    returns=False,
)
SQUEEZE = Operation(
    "squeeze", 2, "The word at the position; moves on as `absorb` does.", operands=0
)
TAKE = Operation("take", 3, "Absorbs the next `a` words from `sink`.", operands=1, returns=False)
GIVE = Operation("give", 4, "Squeezes the next `a` words to `source`.", operands=1, returns=False)
PAD = Operation(
    "pad",
    5,
    "Adds `a` to the word at the position, and 1 to the rate's last bit, and permutes.",
    operands=1,
    returns=False,
)

OPERATIONS = (START, ABSORB, SQUEEZE, TAKE, GIVE, PAD)
