"""What the stages pass to each other: an instruction, and the state of its progress."""

from amaranth import Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.port import FUNCT7_BITS, named_register
from litegf.gateware.gf2m import operations as ops
from litegf.gateware.gf2m.datapath import Source
from litegf.gateware.gf2m.loader import LOAD
from litegf.gateware.gf2m.schedule import step_layout

REGISTER_BITS = (ops.REGISTERS - 1).bit_length()
MAX_SETUP_CYCLES = 2

# The work that an instruction can do. Each has a bit, since a code would be slow to decode.
WORK = data.StructLayout(
    {
        "answers": 1,  # puts a value in the response
        "loads": 1,  # takes 64 bits of an operand
        "moves": 1,  # a sum, a copy or a square, which passes through D in one cycle
        "multiplies": 1,
        "swaps": 1,  # the first of a swap's two copies
        "selects": 1,
        "clears": 1,
        "runs": 1,  # starts a program
    }
)

# Which value goes in the response.
ANSWER = data.StructLayout({"identity": 1, "status": 1, "word": 1})

# How an instruction begins.
PLAN = data.StructLayout(
    {
        "at_once": WORK,
        "setup": MAX_SETUP_CYCLES,  # or else, a set bit for each cycle that it takes to get ready
        "after_setup": WORK,
    }
)

# From the write-back stage to the issue stage.
PROGRESS = wiring.Signature(
    {
        "drained": Out(1, init=1),  # every earlier result is in its register
        "d_is_free": Out(1, init=1),  # a load may use D in this cycle
        "multiplying": Out(1),  # a product is under way, and nothing older is
        "product_register": Out(REGISTER_BITS),  # where the latest product goes
    }
)


def instruction_layout(digits: int) -> data.StructLayout:
    return data.StructLayout(
        {
            "d": REGISTER_BITS,
            "s": REGISTER_BITS,
            "t": REGISTER_BITS,
            "step": step_layout(digits),  # of a product
            "answer": ANSWER,
            "source": Source,
            "load": LOAD,
            "word": FUNCT7_BITS,  # to read
            "count": ops.COUNT_BITS,  # of squarings; bit 0 is also a swap's condition
            "program": range(len(ops.PROGRAMS)),
            "final": 1,  # the move is not repeated
            "undefined": 1,
            "bad_register": 1,
            "bad_number": 1,
        }
    )


def issued_signature(digits: int) -> wiring.Signature:
    """From the issue stage to those after it."""
    return wiring.Signature(
        {
            "held": Out(instruction_layout(digits)),
            "upcoming": Out(instruction_layout(digits)),  # what will be held in the next cycle
            "operands": Out(ops.LOAD_BITS),  # the request's a and b
            "setting_up": Out(1),
            "planned": Out(WORK),  # the work that it sets up for
            "work": Out(WORK),  # the work that it is at, or waits to start
            "go": Out(WORK),  # that work, in the cycles in which it takes place
            "second_copy": Out(1),  # of a swap, in the cycle after the first
        }
    )


def feed_signature(digits: int) -> wiring.Signature:
    """From a program to the issue stage, which takes an instruction or a pause on `advance`."""
    return wiring.Signature(
        {
            "running": Out(1),
            "instruction": Out(instruction_layout(digits)),
            "moves": Out(1),
            "multiplies": Out(1),
            "paced": Out(1),  # it need not wait for earlier work
            "lasts": Out(1),  # it may take more than a cycle
            "advance": In(1),
        }
    )


def register_field(operand: Value, position: int) -> Value:
    """Register d, s or t of operand a."""
    return named_register(operand, position)[:REGISTER_BITS]
