"""Compiles a core and `bench.cpp` into a shared library."""

import ctypes
import os
import re
import subprocess
from ctypes import c_uint64, c_void_p
from functools import cache
from pathlib import Path

from amaranth import Module
from amaranth.back import rtlil
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware import verilog
from litegf.gateware.core import Core
from litegf.gateware.fabric.port import OPERATION_BITS, STATUS_BITS, WORD_BITS, Window
from litegf.gateware.fabric.stream import Stream
from litegf.soc.build import prerequisites, tools
from litegf.soc.build.cache import cached, digest, python_sources

LIMB_BITS = 64
_HARNESS = Path(__file__).with_name("bench.cpp")
_NO_WINDOW = Window(size=8)


def limbs(stream: Stream) -> int:
    """Of a payload, on its way to or from the C++ side."""
    return -(-stream.layout.size // LIMB_BITS)


def _stream_ports(stream: Stream) -> dict[str, wiring.Member]:
    return {
        f"{stream.name}_valid": stream.flow(1),
        f"{stream.name}_ready": stream.flow.flip()(1),
        f"{stream.name}_payload": stream.flow(LIMB_BITS * limbs(stream)),
    }


class FlatPorts(wiring.Component):
    """Gives every core the same port names for the C++ side."""

    def __init__(self, core: Core) -> None:
        self._core = core
        super().__init__(
            {
                "request_valid": In(1),
                "request_ready": Out(1),
                "op": In(OPERATION_BITS),
                "a": In(WORD_BITS),
                "b": In(WORD_BITS),
                "response_valid": Out(1),
                "response_ready": In(1),
                "result": Out(WORD_BITS),
                "status": Out(STATUS_BITS),
                "done": Out(1),
                **(core.window or _NO_WINDOW).signature.flip().members,
                **{k: v for stream in core.streams for k, v in _stream_ports(stream).items()},
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.core = core = self._core.create()
        request, response = core.port.request, core.port.response
        m.d.comb += [
            request.valid.eq(self.request_valid),
            self.request_ready.eq(request.ready),
            request.p.op.eq(self.op),
            request.p.a.eq(self.a),
            request.p.b.eq(self.b),
            self.response_valid.eq(response.valid),
            response.ready.eq(self.response_ready),
            self.result.eq(response.payload),
            self.status.eq(core.status),
            self.done.eq(core.done),
        ]
        if self._core.window:
            for name in ("addr", "w_en", "w_data", "r_en"):
                m.d.comb += getattr(core.window, name).eq(getattr(self, name))
            m.d.comb += self.r_data.eq(core.window.r_data)
        for stream in self._core.streams:
            for name, member in stream.flow(stream.signature).signature.members.items():
                inner = getattr(getattr(core, stream.name), name)
                outer = getattr(self, f"{stream.name}_{name}")
                m.d.comb += inner.eq(outer) if member.flow == In else outer.eq(inner)
        return m


def without_power_up_values(source: str) -> str:
    """Drops registers' initial values, and memories' unless they hold a table."""
    source, registers = re.subn(r"(?m)^(\s*reg\b[^=;]*?) = [^;]+;", r"\1 ;", source)
    source = re.sub(r"initial begin\n(?:\s*\S+ ?\[\d+\] = \d+'[dhb]0+;\n)+\s*end\n", "", source)
    kept = re.findall(r"(?s)\binitial begin\n.*?\bend\n", source)
    if not registers or not all(re.search(r"= \d+'[dhb]0*[1-9a-f]", table) for table in kept):
        raise verilog.UnknownVerilogError("its initial values")
    return source


def _runtime_flags() -> list[str]:
    """Python may have loaded the system's C++ library, too old for a newer compiler's code. So the
    bench carries its own, where the compiler has one to link in."""
    archive = subprocess.check_output(["g++", "-print-file-name=libstdc++.a"], text=True).strip()
    return ["-LDFLAGS", "-static-libstdc++"] if os.path.isabs(archive) else []


def _design_digest(core: Core) -> str:
    """Elaborating takes seconds, so it is remembered for the cores whose sources are ours."""

    def elaborated() -> str:
        return digest([rtlil.convert(FlatPorts(core), name="bench", emit_src=False)])

    def remember(folder: Path) -> None:
        (folder / "digest").write_text(elaborated())

    if not type(core).__module__.startswith(f"{verilog.__package__}."):
        return elaborated()
    inputs: list[str | Path] = [repr(core), Path(__file__), *python_sources()]
    return (cached("design", inputs, remember) / "digest").read_text()


@cache
def build(core: Core) -> ctypes.CDLL:
    window = core.window or _NO_WINDOW
    streams = "".join(f" X({s.name}, {s.flow == In:d}, {s.layout.size})" for s in core.streams)
    harness = (
        f"#define EACH_STREAM(X){streams}\n"
        f"#define OPERATION_BITS {OPERATION_BITS}\n"
        f"#define WINDOW_BYTES size_t({window.width // 8})\n"
        f"#define WINDOW_LATENCY {window.latency}\n"
        f"{_HARNESS.read_text()}"
    )
    command = (
        f"verilator --cc --exe --build -j {os.cpu_count()} -O3 -Wno-fatal -Wno-lint "
        "--x-initial unique --top-module bench -CFLAGS -fPIC -LDFLAGS -shared "
        "-MAKEFLAGS OPT_FAST=-O1 -o bench.so bench.v harness.cpp"
    )

    def compile_model(folder: Path) -> None:
        prerequisites.require(prerequisites.TEST_BENCH)
        source = verilog.to_verilog(FlatPorts(core), "bench")
        (folder / "bench.v").write_text(without_power_up_values(source))
        (folder / "harness.cpp").write_text(harness)
        tools.run(
            f"Compiling {core.name}'s test bench",
            [*command.split(), *_runtime_flags()],
            cwd=folder,
            log="log",
            env=tools.compiler_cache(),
        )

    design = _design_digest(core)
    folder = cached("testbench", [design, harness, command, Path(verilog.__file__)], compile_model)
    library = ctypes.CDLL(str(folder / "obj_dir" / "bench.so"))
    library.bench_open.restype = c_void_p
    for counter in (library.bench_cycles, library.bench_done_pulses, library.bench_status):
        counter.restype = c_uint64
    return library
