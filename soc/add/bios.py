"""Gives LiteX's BIOS the command `litegf`, and the table of known answers that it plays."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from litex.build.tools import write_to_file
from litex.gen import LiteXModule

from litegf.gateware.fabric.dma.layout import symbol_bytes
from litegf.gateware.fabric.steps import Exchange, Load, Request, Store
from litegf.soc.build import litex_versions
from litegf.soc.firmware import SOURCES
from litegf.soc.instance import CoreInstance

_PACKAGE = "liblitegf_bios"


def add_bios_command(builder: Any, instances: Sequence[CoreInstance]) -> None:
    """Their streams must be attached to the DMA engine."""
    builder.add_software_package(_PACKAGE, str(SOURCES / _PACKAGE))
    litex_versions.link_whole(builder, _PACKAGE)
    builder.soc.litegf_answers = _Answers(Path(builder.generated_dir), answers(instances))


class _Answers(LiteXModule):
    """It writes last, as the Builder may first empty the folder."""

    def __init__(self, folder: Path, source: str) -> None:
        self._folder, self._source = folder, source

    def do_finalize(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        write_to_file(str(self._folder / "litegf_answers.c"), self._source)


def answers(instances: Sequence[CoreInstance]) -> str:
    """The C that `liblitegf_bios/answers.h` declares."""
    lines = ["/* Generated from the cores' vectors. */", f'#include "{_PACKAGE}/answers.h"']
    for instance in instances:
        lines += ["", f"static const struct step {instance.name}_steps[] = {{"]
        lines += [*(f"    {{{step}}}," for step in _steps(instance)), "    {.kind = END},", "};"]
    lines += ["", "const struct tested_core lgf_bios_cores[] = {"]
    for instance in instances:
        name, macro = instance.name, f"LGF_INSTANCE_{instance.name.upper()}"
        window = f"{macro}_WINDOW" if instance.core.window else "NULL"
        status = f"LGF_{instance.core.name.upper()}_OP_STATUS"
        lines += [
            f'    {{"{name}", {macro}_SETTINGS, {macro}_BASE, {window}, {status}, {name}_steps}},'
        ]
    return "\n".join([*lines, "    {.name = NULL},", "};", ""])


def _steps(instance: CoreInstance) -> Iterator[str]:
    streams = {stream.name: stream for stream in instance.core.narrow.streams}

    def packet(name: str, symbols: Sequence[int]) -> str:
        size = symbol_bytes(streams[name])
        number = f"LGF_INSTANCE_{instance.name}_STREAM_{name}".upper()
        array = f"(const uint{8 * size}_t[]){{{', '.join(f'{each:#x}' for each in symbols)}}}"
        return f"{{{number}, {array}, {size * len(symbols)}}}"

    for step in instance.core.narrow.vectors():
        match step:
            case Request(_, a, b, gives):
                yield (
                    f".kind = REQUEST, .code = {step.code:#x}, .a = {a:#x}, .b = {b:#x}, "
                    f".checks = {gives is not None:d}, .gives = {gives or 0:#x}, "
                    f".waits = {step.waits:d}"
                )
            case Store(offset, word):
                yield f".kind = STORE, .a = {offset:#x}, .b = {word:#x}"
            case Load(offset, gives):
                yield f".kind = LOAD, .a = {offset:#x}, .gives = {gives:#x}"
            case Exchange(sink, data, source, gives):
                packets = f"{packet(sink, data)}, {packet(source, gives)}"
                yield f".kind = EXCHANGE, .packets = (const struct packet[]){{{packets}}}"
