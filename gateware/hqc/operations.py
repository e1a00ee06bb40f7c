"""The operations of `hqc`, and the limits of their operands."""

from enum import IntFlag

from litegf.gateware.fabric.port import Operation

# The sampler's divider and multiplier are sized for these lengths. HQC's lie between them.
MIN_BITS = 1 << 14
POSITION_BITS = 16
MAX_BITS = (1 << POSITION_BITS) - 1

MAX_WEIGHT = 255
MAX_COPIES = 7
CANDIDATE_BYTES = 3
CANDIDATE_GROUP = 4  # so many candidates fill whole words
MAX_CANDIDATES = 1024 - CANDIDATE_GROUP


class Verdict(IntFlag):
    NONZERO = 1
    TOO_FEW = 2


def _job(name: str, code: int, doc: str, operands: int = 1) -> Operation:
    return Operation(name, code, doc, operands=operands, returns=False)


START = _job("start", 0, "Sets n to `a`, drops any job, and starts wiping n bits and all else.")
CLEAR = _job("clear", 1, "Starts setting the vector to 0.", operands=0)
ADD = _job("add", 2, "Starts adding `a` words of input to the vector's first words.")
GIVE = _job("give", 3, "Starts sending the vector's first `a` words to `source`.")
TEST = _job("test", 4, "Starts looking for a set bit in the vector's first `a` words.")
ENCODE = _job("encode", 5, "Starts adding `a` copies of each input symbol's Reed-Muller word.")
DECODE = _job("decode", 6, "Starts decoding blocks of `a` copies. Word i becomes block i's symbol.")
DRAW_NOISE = _job("draw_noise", 7, "Starts setting `a` bits, one for each word of input.")
DRAW_KEY = _job(
    "draw_key", 8, "Starts setting `a` bits, chosen from `b` candidates of input.", operands=2
)
PUT = Operation(
    "put", 9, "Gives the job `a` as its next input, in place of `sink`.", operands=1, returns=False
)
GET = Operation("get", 10, "Word `a` of the vector.", operands=1)
VERDICT = Operation(
    "verdict",
    11,
    "Since `start`: 1 if a `test` found a bit, plus 2 if a `draw_key` set too few.",
    operands=0,
)
DRAW_IN_ORDER = _job("draw_in_order", 12, "`draw_noise`, with the first position's word first.")

JOBS = (CLEAR, ADD, GIVE, TEST, ENCODE, DECODE, DRAW_NOISE, DRAW_KEY, DRAW_IN_ORDER)
OPERATIONS = tuple(sorted((START, *JOBS, PUT, GET, VERDICT), key=lambda each: each.code))
