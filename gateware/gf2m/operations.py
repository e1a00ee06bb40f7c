"""The core's operations. The first seven are Imaña's, with that paper's encodings."""

from litegf.gateware.fabric.port import FUNCT7_BITS, Operation

REGISTERS = 16
# The registers behind the paper's instructions.
OPERAND_A, OPERAND_B, RESULT = 0, 1, 2
# Those of the programs for curves: the scalar; its multiple X1/Z1 and the next one, X2/Z2; the
# point (X, Y); and the fourth root of the curve's b.
SCALAR, X1, X2, Z1, Z2, X, Y, ROOT = range(3, 11)
POINTS = (X1, X2, Z1, Z2)
# A load carries both of a request's operands.
LOAD_BITS = 64
COUNT_BITS = 10


def _command(name: str, code: int, doc: str, operands: int = 2) -> Operation:
    return Operation(name, code, doc, operands=operands, returns=False)


def _loads(letter: str, code: int, target: str, ending: str = "") -> tuple[Operation, ...]:
    return (
        _command(f"ffload{letter}s", code, f"Starts {target}: a is bits 0 to 31, b 32 to 63."),
        _command(f"ffload{letter}", code + 1, f"The next 64 bits of {target}."),
        _command(f"ffload{letter}e", code + 2, f"The last 64 bits of {target}.{ending}"),
    )


LOADS_A = _loads("a", 0, f"A (r{OPERAND_A})")
LOADS_B = _loads("b", 1 << FUNCT7_BITS, f"B (r{OPERAND_B})")
FFMUL = Operation(
    "ffmul",
    2 << FUNCT7_BITS,
    f"Word `funct7` of A·B mod f. It first multiplies into r{RESULT}, unless that is up to date.",
    operands=0,
    count=1 << FUNCT7_BITS,
)
LOADS_D = _loads("d", 4, "D, the reducer's input", f" Then r{RESULT} = D mod f.")

SELECT = _command("select", 8, "Chooses field number a. A change clears every register.", 1)
CLEAR = _command("clear", 9, "Zeroes every register, and the pipeline.", 0)
READ = Operation("read", 10, "Word b of register s.")
ADD = _command("add", 11, "d = s + t.", 1)
MULTIPLY = _command("multiply", 12, "d = s·t.", 1)
SQUARE = _command("square", 13, f"d = s squared b times, b < {1 << COUNT_BITS}. With 0 it copies.")
SWAP = _command("swap", 14, "Exchanges s and t if bit 0 of b is set, in the same time either way.")

INVERT = _command("invert", 16, "d = 1/s, or 0 for 0. It overwrites t. The three must differ.", 1)
HALF_TRACE = _command("half_trace", 17, "d = s + s⁴ + … + s^(4^⌊m/2⌋). The two must differ.", 1)
LADDER = _command("ladder", 18, f"Multiplies a point by the lowest a bits of r{SCALAR}.", 1)
KOBLITZ_LADDER = _command("koblitz_ladder", 19, "The same for a curve with b = 1, and faster.", 1)
AFFINE = _command("affine", 20, f"Turns a ladder's result into x in r{X1} and y in r{Z1}.", 0)
# The low bits of each code are its number in the ROM.
PROGRAMS = (INVERT, HALF_TRACE, LADDER, KOBLITZ_LADDER, AFFINE)

OPERATIONS = (
    *LOADS_A,
    *LOADS_B,
    FFMUL,
    *LOADS_D,
    *(SELECT, CLEAR, READ, ADD, MULTIPLY, SQUARE, SWAP),
    *PROGRAMS,
)
