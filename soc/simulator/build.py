"""Turns a SoC into LiteX's simulator program, through the cache."""

import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from litex.build.sim.config import SimConfig

from litegf.soc.build import litex_versions, tools
from litegf.soc.build.cache import cached, contents, folder_of, python_sources, require_plain_path
from litegf.soc.firmware import SOURCES, add_library
from litegf.soc.system import litex_log

_MODULE = Path(__file__).with_name("litegf_console")
_PICOSECONDS = 10**12  # in a second
_NAMED_PACKAGES = (
    "litex",
    "pythondata_cpu_vexriscv",
    "pythondata_software_compiler_rt",
    "pythondata_software_picolibc",
)


@dataclass(frozen=True, kw_only=True)
class VerilatorOptions:
    """As `litex_sim` names them. Times are in picoseconds."""

    trace: bool = False
    trace_fst: bool = False
    trace_start: int = 0
    trace_end: int = -1
    threads: int = 1
    opt_level: str = "O2"


def elaborate(create_soc: Callable[[], Any], key: str, options: VerilatorOptions) -> Path:
    """A LiteX build folder, with Verilog and headers. `key` must identify the SoC."""
    require_plain_path(Path(sys.prefix), "make the virtual environment in another folder")

    def build(folder: Path) -> None:
        print("Generating the SoC ...", file=sys.stderr, flush=True)
        modules = folder / "gateware" / "extra"
        shutil.copytree(_MODULE, modules / _MODULE.name)
        with litex_log(folder / "log"):
            soc = create_soc()
            preset = getattr(soc, "preset", None)  # a plain LiteX SoC has none
            config = _clocked(soc.sys_clk_freq, preset and preset.second_clock)
            config.add_module(_MODULE.name, ["serial", "host"])
            builder = litex_versions.create_builder(soc, folder)
            add_library(builder)
            if rules := _tracing_rules(options, getattr(soc, "traced_scopes", ())):
                untraced = folder / "gateware" / "untraced.vlt"
                untraced.write_text("\n".join(["`verilator_config", *rules, ""]))
                soc.platform.sources.insert(0, (str(untraced), "verilog", "work"))
            builder.build(
                run=False,
                sim_config=config,
                extra_mods=[_MODULE.name],
                extra_mods_path=str(modules),
                jobs=os.cpu_count(),
                **vars(options),
            )

    # LiteX writes the paths of these folders into its makefiles and scripts.
    places = [sys.prefix, str(SOURCES), *(str(folder_of(name)) for name in _NAMED_PACKAGES)]
    inputs = [key, repr(options), *places, *python_sources(), *sorted(_MODULE.iterdir())]
    return cached("soc", inputs, build)


def _tracing_rules(options: VerilatorOptions, scopes: Sequence[str]) -> list[str]:
    if not options.trace:
        # LiteX always compiles tracing in, which doubles the time that C++ takes.
        return ['tracing_off -file "*"']
    # Verilator 5.006 puts levels of its own ahead of the top module's name.
    chosen = [f'tracing_on -scope "*{scope}.*"' for scope in scopes]
    return chosen and ['tracing_off -scope "*"', *chosen]


def _clocked(hertz: int, core_hertz: int | None) -> SimConfig:
    if not core_hertz:
        return SimConfig("sys_clk", hertz)
    # LiteX's simulator counts whole picoseconds. Rounding each period alone would spoil the ratio.
    core_period = 2 * (_PICOSECONDS // core_hertz // 2)
    config = SimConfig("sys_clk", _PICOSECONDS // (core_period * (core_hertz // hertz)))
    config.add_clocker("core_clk", _PICOSECONDS // core_period)
    return config


def compile_simulator(build_dir: Path, options: VerilatorOptions) -> Path:
    """A folder with `Vsim` and its `modules`. SoCs that give the same Verilog share one."""
    gateware = build_dir / "gateware"

    def build(folder: Path) -> None:
        work = folder / "work"
        shutil.copytree(gateware, work)
        env = {**tools.compiler_cache(), "MAKEFLAGS": _make_overrides(options)}
        tools.run("Compiling the simulator", ["bash", "build_sim.sh"], cwd=work, log="log", env=env)
        (work / "obj_dir" / "Vsim").rename(folder / "Vsim")
        (folder / "modules").mkdir()
        for module in ("clocker.so", f"{_MODULE.name}.so"):
            (work / "modules" / module).rename(folder / "modules" / module)
        shutil.rmtree(work)

    harness: list[str | Path] = [contents("litex", "build/sim"), *sorted(_MODULE.iterdir())]
    compilers = tools.versions("verilator", "g++")
    settings = [repr(options), _make_overrides(options)]
    return cached("simulator", [*verilog(build_dir), *settings, *harness, *compilers], build)


def verilog(build_dir: Path) -> list[str]:
    """The SoC's files, without the comments that hold dates and paths, or LiteX's tree of
    modules, whose order changes from run to run."""
    gateware = build_dir / "gateware"
    files = re.findall(r"--cc (\S+\.(?:s?v|vlt))\b", (gateware / "build_sim.sh").read_text())
    if not files:  # every SoC would share one simulator
        raise tools.BuildError(f"{gateware}/build_sim.sh names no Verilog as LiteX 2024.12's does")
    sources = ((gateware / name).read_text(encoding="utf-8", errors="replace") for name in files)
    return [re.sub(r"(?m)^\s*//.*|^/\*\n(?s:.*?)\*/", "", source) for source in sources]


def _make_overrides(options: VerilatorOptions) -> str:
    variables = {
        "CC": litex_versions.simulator_compiler(),
        # The only one of LiteX's modules that is used.
        "MODULES": "clocker",
        # Verilator's makefile would replace LiteX's optimisation level with -Os.
        "OPT_FAST": f"-{options.opt_level} -g0",
        "OPT_SLOW": "-O0 -g0",
        "OPT_GLOBAL": "-O1 -g0",
        # Last on Verilator's command line. LiteX splits the model into functions so small that
        # no value stays in a register.
        "INC_DIR": "--output-split 40000 --output-split-cfuncs 40000 --inline-mult 0",
    }
    return " ".join(f"{name}={value}".replace(" ", r"\ ") for name, value in variables.items())
