"""The programs that `run` starts. Each module says what its programs take, and what they leave."""

from functools import cache

from litegf.gateware.core import Constant
from litegf.gateware.fabric.sequencer import Rom, assemble
from litegf.gateware.fabric.sequencer.assembler import PREFETCH, Kind
from litegf.gateware.mpint.montgomery import Action
from litegf.gateware.mpint.programs import csidh, curve25519, power, weierstrass
from litegf.gateware.mpint.programs.language import COUNT, FLAG, ONE, OPERATION, DigitAction

_MODULES = {"POWER": power, "25519": curve25519, "EC": weierstrass, "CSIDH": csidh}


@cache
def rom() -> Rom:
    programs = {p.__name__: p() for module in _MODULES.values() for p in module.PROGRAMS}
    return assemble(programs, width=OPERATION.size)


def constants() -> dict[str, Constant]:
    """The programs' numbers, and those of the registers that they share with C."""
    registers = {
        f"{prefix}_{name}": getattr(module, name)
        for prefix, module in _MODULES.items()
        for name in module.SHARED_WITH_C.split()
    }
    return {**rom().constants(), "ONE": ONE, **registers, **_listing()}


def _listing() -> dict[str, Constant]:
    """What firmware/studies/radix/interpret.h needs to run them on a CPU."""
    if rom().inputs != (COUNT, FLAG):
        raise ValueError("the interpreter takes the count as the first input, and then the flag")
    fields = [*OPERATION, *rom().call_layout, ("kind", rom().layout["kind"])]
    return {
        "ROM": rom().words,
        "PREFETCH": PREFETCH,
        **{f"FIELD_{str(name).upper()}": (1 << f.width) - 1 << f.offset for name, f in fields},
        **{f"KIND_{name}": getattr(Kind, name).value for name in ("CLOSING", "CALL", "END")},
        **{f"ACTION_{action.name}": action.value for action in (*Action, *DigitAction)},
    }
