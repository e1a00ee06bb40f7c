"""Command-line flags that change a preset, most of them made from the cores' parameters."""

import argparse
from collections.abc import Callable, Collection, Iterable
from dataclasses import Field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from litegf.gateware.core import Core
from litegf.gateware.registry import CORES
from litegf.soc.presets import Preset

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class _Gather(argparse.Action):
    """Like `extend`, but it makes a tuple, which a preset can hold."""

    def __call__(self, parser: Any, args: Any, values: Any, option: Any = None) -> None:
        setattr(args, self.dest, getattr(args, self.dest, ()) + values)


_MOST_RATIO = 8


def add_preset_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("SoC options", argument_default=argparse.SUPPRESS)
    group.add_argument("--cores", type=name_list, help=f"only these, of {','.join(CORES)}")
    group.add_argument(
        "--no-cfu", dest="cfu", action="store_false", help="the bus alone, no custom instructions"
    )
    group.add_argument("--no-dma", dest="dma", action="store_false", help="the CPU moves all data")
    group.add_argument(
        "--bios", action="store_true", help="start in the LiteX BIOS, for serial boot"
    )
    group.add_argument("--cpu-type", help="another LiteX CPU, such as picorv32")
    group.add_argument("--cpu-variant", help="another variant of it, such as standard")
    group.add_argument("--code-kib", type=int, metavar="N", help="memory for the firmware")
    group.add_argument("--data-kib", type=int, metavar="N", help="memory for its data")
    add_shell_options(group)
    group.add_argument(
        "--uart-baudrate", type=_baud, metavar="BAUD", help="the console's speed, such as 3e6"
    )
    group.add_argument("--sys-clk-freq", type=_hertz, metavar="HZ", help="such as 80e6")
    group.add_argument(
        "--core-clk-freq",
        type=_hertz,
        metavar="HZ",
        help="the cores' clock: a whole multiple of that, such as 160e6",
    )
    for core in CORES.values():
        add_core_options(parser, core())


def add_shell_options(group: Any) -> None:
    group.add_argument(
        "--omit", type=name_list, metavar="FEATURES", help="parts of the shell to leave out"
    )
    group.add_argument(
        "--shell-sources",
        type=_paths,
        action=_Gather,
        metavar="FILES",
        help="your own commands: mine.c,mine.h",
    )


def add_baud_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--baud", type=_baud, help="the port's speed [the one that is found]")


def with_preset_options(preset: Preset, args: argparse.Namespace) -> Preset:
    names = getattr(args, "cores", [core.name for core in preset.cores])
    cores = named_cores(names, args, preset.cores)
    given = {f.name: getattr(args, f.name) for f in fields(preset) if f.name in args}
    preset = replace(preset, **{**_other_clock(preset, given), **given, "cores": cores})
    if not (preset.cfu and preset.full_vexriscv) and "code_kib" not in given:
        preset = replace(preset, code_kib=preset.code_kib_without_cfu or preset.code_kib)
    if "core_clk_freq" in given and preset.core_clk_freq not in (
        preset.second_clock,
        preset.sys_clk_freq,
    ):
        names = tuple(core.name for core in cores)
        raise ValueError(f"--core-clk-freq is of no use to {', '.join(names)}: leave it out")
    return preset


def _other_clock(preset: Preset, given: dict[str, Any]) -> dict[str, int]:
    """Given one clock, the other is the fastest in a whole ratio that is within the preset's."""
    cpu, core = given.get("sys_clk_freq", 0), given.get("core_clk_freq", 0)
    if cpu > 0 and preset.core_clk_freq:
        return {"core_clk_freq": max(preset.core_clk_freq // cpu, 1) * cpu}
    ratios = (n for n in range(1, _MOST_RATIO + 1) if core % n == 0)
    fitting = (core // n for n in ratios if 0 < core // n <= preset.sys_clk_freq)
    return {"sys_clk_freq": next(fitting, preset.sys_clk_freq)}


def named_cores(
    names: Collection[str], args: argparse.Namespace, carried: Iterable[Core] = ()
) -> tuple[Core, ...]:
    """The options change the one that is `carried`, or else the default one."""
    if unknown := [name for name in names if name not in CORES]:
        raise ValueError(f"there is no core '{unknown[0]}'; the cores are {', '.join(CORES)}")
    bases = {core.name: core for core in carried}
    return chosen_cores((bases.get(name) or core() for name, core in CORES.items()), names, args)


def chosen_cores(
    offered: Iterable[Core], names: Collection[str], args: argparse.Namespace
) -> tuple[Core, ...]:
    """Those in `names`, with their options. An option of any other is refused."""
    cores = []
    for core in sorted(offered, key=lambda core: core.number):
        if core.name in names:
            cores.append(with_options(core, args))
        elif unused := given_options(core, args):
            option = flag(core, min(unused))
            raise ValueError(f"{option} is for {core.name}, which --cores leaves out")
    return tuple(cores)


def add_core_options(parser: argparse.ArgumentParser, core: Core) -> None:
    group = parser.add_argument_group(f"{core.name} options")
    settings = core.settings()
    for field in fields(core):
        group.add_argument(
            flag(core, field.name),
            dest=f"{core.name}_{field.name}",
            type=_reader(field),
            default=argparse.SUPPRESS,
            metavar=field.name.upper(),
            help=f"{field.metadata['doc']} [{settings[field.name]}]".replace("%", "%%"),
        )


def flag(core: Core, option: str) -> str:
    return f"--{core.name}-{option}".replace("_", "-")


def changed_flags(core: Core) -> str:
    """Those that build this core: none for the default one."""
    usual = type(core)().settings()
    changed = ((key, value) for key, value in core.settings().items() if value != usual[key])
    return " ".join(f"{flag(core, key)} {value}" for key, value in changed)


def given_options(core: Core, args: argparse.Namespace) -> dict[str, Any]:
    names = {field.name: f"{core.name}_{field.name}" for field in fields(core)}
    return {option: getattr(args, dest) for option, dest in names.items() if dest in args}


def with_options(core: Core, args: argparse.Namespace) -> Core:
    return replace(core, **given_options(core, args))


def _reader(field: Field[Any]) -> Callable[[str], Any]:
    defaults: dict[type, Callable[[str], Any]] = {bool: _boolean, int: _integer, str: str}
    parse = field.metadata["parse"] or defaults[type(field.default)]

    def read(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            # argparse would hide the message of a ValueError.
            raise argparse.ArgumentTypeError(str(error)) from None

    return read


def _boolean(text: str) -> bool:
    if text.lower() not in _BOOLEANS:
        raise ValueError(f"'{text}' is neither true nor false")
    return _BOOLEANS[text.lower()]


def _integer(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ValueError(f"'{text}' is not a whole number") from None


def name_list(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace(",", " ").split())


def _paths(text: str) -> tuple[Path, ...]:
    return tuple(Path(name.strip()).expanduser().absolute() for name in text.split(",") if name)


def _rate(example: str, text: str) -> int:
    try:
        return int(text) if text.isdecimal() else round(float(text))
    except (ValueError, OverflowError):
        raise argparse.ArgumentTypeError(f"'{text}' is not {example}") from None


_hertz = partial(_rate, "a frequency such as 50e6")
_baud = partial(_rate, "a speed such as 115200 or 3e6")
