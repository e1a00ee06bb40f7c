"""`litegf export`: a header that compiles, a description that matches, and files that stay."""

import re
import shutil
import tracemalloc
from dataclasses import replace

import pytest
from amaranth import Cat
from amaranth.sim import Simulator

from litegf.gateware.fabric.adapters.axi_stream import WithAxiStreams
from litegf.gateware.modmul.parameters import MAX_DIGIT, Modmul
from litegf.gateware.registry import CORES
from litegf.host.export.files import export_cfu, export_core
from litegf.host.export.interfaces import INTERFACES
from tests.probe import Probe
from tests.programs import run

QUICK = [("modmul", "wishbone"), ("modmul", "axi-lite"), ("hqc", "stream")]
EXPORTS = [
    pytest.param(core, interface, marks=[] if (core, interface) in QUICK else pytest.mark.long)
    for core in CORES
    for interface in INTERFACES
]


@pytest.mark.parametrize(("core", "interface"), EXPORTS)
def test_an_exported_core_stands_alone(tmp_path, core, interface):
    run("litegf", "export", core, "--interface", interface, cwd=tmp_path)
    folder, module = tmp_path / "build/export" / core, f"litegf_{core}"

    (ports,) = re.findall(rf"module {module}\((.*?)\);", (folder / f"{module}.v").read_text(), re.S)
    described = re.findall(
        r"\| `(\w+)` +\| (?:in|out) +\| \d", (folder / f"{module}.md").read_text()
    )
    assert sorted(described) == sorted(re.findall(r"\w+", ports))

    (folder / "user.c").write_text(
        f'#include "drivers/port.h"\nunsigned user(void) {{ return lgf_{core}_op_identify(); }}\n'
    )
    address = f"-D{module.upper()}_ADDRESS=0x80000000"
    run("gcc", "-Wall", "-Wextra", "-Werror", "-I.", address, "-c", "user.c", cwd=folder)


def test_the_widest_digit_of_a_small_multiplier_takes_little_memory(tmp_path):
    """Amaranth copies an expression for each bit that is taken from it, unless it has a wire."""
    tracemalloc.start()
    try:
        core = Modmul(algorithm="fiko", polynomial=0b111, digit=MAX_DIGIT)
        export_core(core, tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "arguments", [["cfu", "--cores", "polymul"], ["modmul", "--modmul-digit=0"]]
)
def test_bad_options_write_nothing(tmp_path, arguments):
    run("litegf", "export", *arguments, cwd=tmp_path, status=2)
    assert not list(tmp_path.iterdir())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["Makefile", "Cfu.v", "drivers/port.h", "generated/litegf.h"])
def test_a_users_file_is_named_and_nothing_is_written(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine\n")
    with pytest.raises(ValueError, match=f"{name} is not one of LiteGF's"):
        export_cfu([Probe()], tmp_path)
    assert contents(tmp_path) == {tmp_path / name: b"mine\n"}


def test_an_edited_copy_of_an_export_is_kept(tmp_path):
    export_core(Probe(), tmp_path / "a")
    shutil.copytree(tmp_path / "a", tmp_path / "rtl", ignore=shutil.ignore_patterns(".*"))
    edited = tmp_path / "rtl/litegf_probe.v"
    edited.write_text(f"{edited.read_text()}// mine\n")
    with pytest.raises(ValueError, match="is not one of LiteGF's"):
        export_core(Probe(), tmp_path / "rtl")
    assert edited.read_text().endswith("// mine\n")


def test_an_export_replaces_an_earlier_one_but_not_an_edited_makefile(tmp_path):
    def export(core):
        export_cfu([core], tmp_path)
        export_core(core, tmp_path)

    export(Probe())
    export(Probe(stream_bits=8))
    assert "s_axis_sink_tdata" in (tmp_path / "litegf_probe.v").read_text()
    with (tmp_path / "Makefile").open("a") as makefile:
        makefile.write("mine:\n")
    with pytest.raises(ValueError, match="Makefile"):
        export(Probe())


AXI_BENCH = """
module bench;
    reg clk = 0, rst = 1, ready = 0;
    reg [15:0] sent = 0;
    wire [15:0] data;
    wire [1:0] user;
    wire taken, valid, last;
    litegf_probe probe (
        .aclk(clk), .aresetn(!rst), .bus__cyc(1'b0), .bus__stb(1'b0),
        .s_axis_sink_tvalid(sent < 6), .s_axis_sink_tready(taken),
        .s_axis_sink_tdata(sent + 16'hfffd), .s_axis_sink_tuser(sent[1:0]),
        .s_axis_sink_tlast(sent % 3 == 2),
        .m_axis_source_tvalid(valid), .m_axis_source_tready(ready), .m_axis_source_tdata(data),
        .m_axis_source_tuser(user), .m_axis_source_tlast(last));
    initial repeat (60) #1 clk = !clk;
    always @(posedge clk) begin
        rst <= $time < 6 || $time == 41;
        if (rst && {taken, valid} !== 0) $display("a handshake in reset");
        ready <= !ready;
        if (taken && sent < 6) sent <= sent + 1;
        if (valid && ready)
            $display("%h %d %d %d", data, user, last, probe.inner.source__payload[14]);
    end
endmodule
"""


def test_streams_are_axi4_stream_and_need_no_bus(tmp_path):
    export_core(Probe(stream_bits=12), tmp_path)
    run("verilator", "--lint-only", "litegf_probe.v", cwd=tmp_path)
    (tmp_path / "bench.v").write_text(AXI_BENCH)
    run("iverilog", "-o", "bench", "bench.v", "litegf_probe.v", cwd=tmp_path)
    # The last column is `first`, which the core gets although AXI4-Stream has none.
    assert run("vvp", "-n", "bench", cwd=tmp_path).splitlines() == [
        *("0ffe 0 0 1", "0fff 1 0 0", "0000 2 1 0"),
        *("0001 3 0 1", "0002 0 0 0", "0003 1 1 0"),
    ]
    assert "| `m_axis_source_tuser` " in (tmp_path / "litegf_probe.md").read_text()


class Keeping(Probe):
    @property
    def streams(self):
        sideband = (("keep", 2), ("mark", 1))
        return tuple(replace(stream, sideband=sideband) for stream in super().streams)


def test_keep_is_tkeep_and_no_word_is_all_null_bytes():
    core = Keeping(stream_bits=16)
    axi = WithAxiStreams(core.create(), core.streams)

    async def bench(ctx):
        inputs = (axi.aresetn, axi.s_axis_sink_tvalid, axi.m_axis_source_tready)
        ctx.set(Cat(inputs), -1)
        for keep, mark, shown in ((1, 1, 1), (3, 0, 3), (0, 1, 3)):
            ctx.set(Cat(axi.s_axis_sink_tkeep, axi.s_axis_sink_tuser), keep | mark << 2)
            for level in (1, 0):
                ctx.set(axi.aclk, level)
            assert ctx.get(axi.m_axis_source_tvalid)
            assert ctx.get(axi.m_axis_source_tkeep) == shown
            assert ctx.get(axi.m_axis_source_tuser) == mark
        ctx.set(axi.aresetn, 0)
        assert not ctx.get(axi.m_axis_source_tvalid | axi.s_axis_sink_tready)

    simulator = Simulator(axi)
    simulator.add_testbench(bench)
    simulator.run()
