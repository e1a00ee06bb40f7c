"""The C headers that tell firmware which cores it has, and how to reach them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from litegf.gateware.catalogue import code_macros, curves, images, prime_tables
from litegf.gateware.core import Constant, Core
from litegf.gateware.fabric.adapters import wishbone
from litegf.gateware.fabric.dma.header import NO_DMA, DmaPlacement
from litegf.gateware.fabric.port import (
    FUNCT7_BITS,
    IDENTIFY,
    REGISTER_NAME_BITS,
    STATUS,
    Operation,
    Status,
    name_registers,
)
from litegf.gateware.registry import CORES

_PREAMBLE = (
    "/* Generated from the cores' definitions. Include drivers/port.h, not this file. */",
    "#pragma once",
)
_STAND_INS = "litegf_stand_ins.h"


@dataclass(frozen=True)
class Placement:
    """How firmware reaches a core. With neither path, the core is absent."""

    core: Core
    base: str | None = None  # a C expression for its bus address
    cfu: bool = False
    name: str | None = None  # the instance's, where it isn't the core's

    @property
    def instance(self) -> str:
        return self.name or self.core.name


def c_headers(placements: Sequence[Placement], dma: DmaPlacement = NO_DMA) -> dict[str, str]:
    """The files for the folder `generated`, by name."""
    return {"litegf.h": c_header(placements, dma), _STAND_INS: _stand_ins()}


def c_header(placements: Sequence[Placement], dma: DmaPlacement = NO_DMA) -> str:
    """Of a core that the SoC lacks, it says only that."""
    instances: dict[str, list[Placement]] = {}
    for placement in sorted(placements, key=lambda each: each.core.number):
        instances.setdefault(placement.core.name, []).append(placement)
    numbers = {name: core.number for name, core in CORES.items()}
    numbers |= {placement.core.name: placement.core.number for placement in placements}
    names = sorted(numbers, key=numbers.__getitem__)
    lines = [
        *_PREAMBLE,
        "",
        *(f"#define LGF_STATUS_{name} {flag.value}u" for name, flag in Status.__members__.items()),
        f"#define LGF_BUS_OPERAND_B {wishbone.OPERAND_B:#x}",
        f"#define LGF_BUS_RESULT {wishbone.RESULT:#x}",
        f"#define LGF_BUS_OPERATIONS {wishbone.OPERATIONS:#x}",
        "#define LGF_NAME_REGISTERS(d, s, t) "
        f"((d) | (s) * {name_registers(s=1):#x}u | (t) * {name_registers(t=1):#x}u)",
        "#define LGF_NAMED_REGISTER(names, position) "
        f"((names) >> {REGISTER_NAME_BITS} * (position) & {(1 << REGISTER_NAME_BITS) - 1:#x})",
        *(f"#define LGF_CURVE_{key} {_literal(v)}" for key, v in prime_tables.constants().items()),
        *(f"#define LGF_IMAGE_{key} {_literal(v)}" for key, v in images.constants().items()),
        "",
        *(f"#define LGF_CORE_{name.upper()} {1 << numbers[name]:#x}u" for name in names),
        *(f"#define LGF_HAS_{name.upper()} {name in instances:d}" for name in names),
        f"#define LGF_CORES_PRESENT {sum(1 << numbers[name] for name in instances):#x}u",
        f"#define LGF_USES_CFU {any(p.cfu for p in placements):d}",
        "#define LGF_EACH_CORE(X) " + " ".join(f"X({name}, {name.upper()})" for name in names),
    ]
    for first, *others in instances.values():
        # A core's own macros, which its driver uses, stand for its first instance.
        lines += ["", *_core_lines(first, [first, *others], dma), *_aliases(first, dma)]
        for other in others:
            lines += ["", *_definitions(_instance_macros(other, f"instance_{other.instance}", dma))]
    lines += ["", *_dma_lines(dma), "", *code_macros.lines()]
    return "\n".join([*lines, "", f'#include "{_STAND_INS}"', ""])


def _stand_ins() -> str:
    """The same for every SoC. A library chooses its core with `if`, so it names absent ones too.
    They have their default constants, and code that reaches one fails to link."""
    lines = [*_PREAMBLE]
    for name, core in CORES.items():
        stand_in = _core_lines(Placement(core()), [], NO_DMA)
        lines += ["", f"#if !LGF_HAS_{name.upper()}", *stand_in, "#endif"]
    return "\n".join([*lines, ""])


def constants(core: Core) -> dict[str, Constant]:
    """A core's own, and what the catalogue has for it."""
    return {**core.constants(), **curves.constants(core)}


def _core_lines(
    first: Placement, instances: Sequence[Placement], dma: DmaPlacement
) -> Iterator[str]:
    core = first.core
    prefix = f"LGF_{core.name.upper()}"
    yield f"#define LGF_EACH_{core.name.upper()}(X)" + "".join(
        f" X({p.instance}, LGF_INSTANCE_{p.instance.upper()})" for p in instances
    )
    yield f"#define {prefix}_FUNCT3 {core.funct3.start}"
    yield f"#define {prefix}_IDENTITY {core.identity:#x}u"
    for operation in (*core.operations, IDENTIFY, STATUS):
        yield f"#define {prefix}_OP_{operation.name.upper()} {operation.code:#x}"
    if first.base is None:
        yield _declaration(_lacks(f"{core.name}_core"))
    yield from _definitions(_instance_macros(first, core.name, dma))


def _instance_macros(placement: Placement, name: str, dma: DmaPlacement) -> dict[str, str]:
    """What may differ between two instances of a core."""
    core = placement.core
    prefix = f"LGF_{name.upper()}"
    settings = " ".join(f"{key}={value}" for key, value in core.settings().items())
    macros = {
        f"{prefix}_ON_CFU": f"{placement.cfu:d}",
        f"{prefix}_BASE": f"((uintptr_t){placement.base or _lacks(f'{core.name}_core')})",
    }
    for stream in core.streams:
        number = dma.number(placement.instance, stream.name)
        macros[f"{prefix}_STREAM_{stream.name.upper()}"] = str(number)
    if core.window:
        offset = wishbone.window_offset(core.window)
        macros[f"{prefix}_WINDOW"] = f"((volatile uint32_t *)({prefix}_BASE + {offset:#x}))"
    for key, value in {"settings": settings, **constants(core)}.items():
        macros[f"{prefix}_{key.upper()}"] = _literal(value)
    operations = (*core.operations, IDENTIFY, STATUS)
    return macros | dict(_operation_macro(placement, name, each) for each in operations)


def _definitions(macros: Mapping[str, str]) -> Iterator[str]:
    return (f"#define {name} {body}" for name, body in macros.items())


def _aliases(first: Placement, dma: DmaPlacement) -> Iterator[str]:
    """The first instance's names by its own name, like any other's."""
    aliases, names = (
        [macro.partition("(")[0] for macro in _instance_macros(first, name, dma)]
        for name in (f"instance_{first.instance}", first.core.name)
    )
    return _definitions(dict(zip(aliases, names, strict=True)))


def _dma_lines(dma: DmaPlacement) -> Iterator[str]:
    yield f"#define LGF_HAS_DMA {dma.layout.bus_master:d}"
    if dma.base is None:
        yield _declaration(_lacks("dma_engine"))
    yield f"#define LGF_DMA_BASE ((uintptr_t){dma.base or _lacks('dma_engine')})"
    for key, value in dma.constants().items():
        yield f"#define LGF_DMA_{key.upper()} {_literal(value)}"


def _lacks(what: str) -> str:
    """A symbol that nothing defines, so that the linker's error says what is missing."""
    return f"lgf_this_soc_lacks_the_{what}"


def _declaration(symbol: str) -> str:
    return f"#ifndef __ASSEMBLER__\nextern char {symbol}[];\n#endif"


def _operation_macro(placement: Placement, name: str, operation: Operation) -> tuple[str, str]:
    core = placement.core
    operands = ["a", "b"][: operation.operands]
    indexed = operation.count > 1
    a, b = [*operands, "0", "0"][:2]
    index = " + (index)" if indexed else ""
    verb = "ASK" if operation.returns else "TELL"
    if placement.cfu:
        group, funct7 = divmod(operation.code, 1 << FUNCT7_BITS)
        body = f"LGF_CFU_{verb}({core.funct3[group]}, {funct7}{index}, {a}, {b})"
    else:
        base = f"LGF_{name.upper()}_BASE"
        body = f"LGF_BUS_{verb}({base}, {operation.code}{index}, {len(operands)}, {a}, {b})"
    parameters = ", ".join(["index"] * indexed + operands)
    return f"lgf_{name}_op_{operation.name}({parameters})", body


def _literal(value: Constant) -> str:
    if isinstance(value, tuple):
        return "{" + ", ".join(map(_literal, value)) + "}"
    if isinstance(value, str):
        return json.dumps(value)
    if value < 0:
        return f"({value})"
    return f"{value:d}" if value < 1 << 31 else f"{value:#x}u"
