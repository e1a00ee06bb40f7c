"""The operations of `mpint`, and the sizes that their encoding fixes."""

from enum import IntEnum

from amaranth.lib import data

from litegf.gateware.fabric.port import WORD_BITS, Operation

ACCUMULATORS = 32

DIGIT_BITS = 64
MAX_DIGITS = 8
WORDS = MAX_DIGITS * DIGIT_BITS // WORD_BITS  # in a register
REGISTERS = 30
MODULUS = REGISTERS  # holds P
INVERSE = REGISTERS + 1  # holds -1/P mod R
ENTRIES = 32  # in the table
COUNT_BITS = 8  # of what `run` gives a program


class Form(IntEnum):
    """Of the modulus."""

    ANY = 0
    P256 = 1
    P25519 = 2


FORM = data.StructLayout({"p256": 1, "folds": 1})  # the bits of a Form
FORM_DIGITS = 4  # of each special one
FOLD = 19  # 2^255 mod P
MODULI = {Form.P256: 2**256 - 2**224 + 2**192 + 2**96 - 1, Form.P25519: 2**255 - FOLD}


def _into(name: str, code: int, count: int) -> Operation:
    doc = f"`{name}` on accumulator i, which keeps the result."
    return Operation(f"{name}_into", code, doc, returns=False, count=count)


def _modular(name: str, code: int, doc: str, operands: int = 1) -> Operation:
    return Operation(name, code, doc, operands=operands, returns=False)


MADDLU = Operation("maddlu", 0x60, "The low word of a·b + accumulator 0.")
MADDHU = Operation("maddhu", 0x61, "The high word of a·b + accumulator 0.")
CADD = Operation("cadd", 0x62, "The carry of a + b, plus accumulator 0.")
MADDRLU = Operation("maddrlu", 0x63, "The low limb of a·b, plus accumulator 0.")
MADDRHU = Operation("maddrhu", 0x64, "a·b shifted right by a limb, plus accumulator 0.")
SRAIADD = Operation("sraiadd", 0x40, "a + (b >> i), with b signed.", count=WORD_BITS)

MADDLU_INTO = _into("maddlu", 0x68, 2)
MADDHU_INTO = _into("maddhu", 0x6A, 2)
CADD_INTO = _into("cadd", 0x6C, 2)
MADDRLU_INTO = _into("maddrlu", 0x00, ACCUMULATORS)
MADDRHU_INTO = _into("maddrhu", 0x20, ACCUMULATORS)

EXCHANGE = Operation("exchange", 0x65, "Returns accumulator a, and sets it to b.")
TURN = Operation(
    "turn",
    0x66,
    "Returns accumulator 0. The others move down by one, and b becomes the last.",
)

MUL = _modular("mul", 0x70, "d = x·y/R mod P, where a = d | x << 8 | y << 16 names registers.")
SQR = _modular("sqr", 0x71, "d = x²/R mod P.")
ADD = _modular("add", 0x72, "d = x + y mod P.")
SUB = _modular("sub", 0x73, "d = x − y mod P.")
COPY = _modular("copy", 0x74, "d = x mod P, for x below 2P.")
SWAP = _modular("swap", 0x75, "Swaps x and y if bit 0 of b is set.", operands=2)
WRITE = _modular("write", 0x76, "Sets word a mod 16 of register a / 16 to b.", operands=2)
READ = Operation("read", 0x77, "Word a mod 16 of register a / 16.", operands=1)
LENGTH = _modular("length", 0x78, "Sets the length to a digits of 64 bits, and R to 2^(64a).")
SELECT = _modular("select", 0x79, "d = y if bit 0 of b is set, and x otherwise.", operands=2)
STASH = _modular("stash", 0x7A, "Sets entry b mod 32 of the table to x.", operands=2)
RECALL = _modular("recall", 0x7B, "d = entry b mod 32 of the table.", operands=2)
SET_FORM = _modular(
    "form", 0x7C, "Until it or the length changes, P is P-256's (a = 1) or 2^255 − 19 (2)."
)
SCALAR = _modular("scalar", 0x67, "Sets word a of the programs' scalar to b.", operands=2)
RUN = _modular("run", 0x7D, "Starts program a, with b = count | flag << 8.", operands=2)

INSTRUCTIONS = (
    *(MADDLU, MADDHU, CADD, MADDRLU, MADDRHU, SRAIADD),
    *(MADDLU_INTO, MADDHU_INTO, CADD_INTO, MADDRLU_INTO, MADDRHU_INTO),
    *(EXCHANGE, TURN),
)
MODULAR = (MUL, SQR, ADD, SUB, COPY, SWAP, SELECT, STASH, RECALL)
OPERATIONS = (*INSTRUCTIONS, *MODULAR, WRITE, READ, LENGTH, SET_FORM, SCALAR, RUN)
