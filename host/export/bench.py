"""An export's test bench: plain Verilog that plays the cores' known answers at the module."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from amaranth.lib.wiring import In

from litegf.gateware.core import Core
from litegf.gateware.fabric.adapters import axi_stream
from litegf.gateware.fabric.port import STATUS, Status
from litegf.gateware.fabric.steps import Exchange, Load, Request, Step, Store
from litegf.gateware.fabric.stream import Stream

_CLOCKS = {"clk": "clock", "aclk": "clock", "rst": "resetting", "reset": "resetting"}
_CLOCKS |= {"aresetn": "!resetting"}
_MOST_CYCLES = 1_000_000
_VALUE_BITS = 256  # more than any stream's data
_VALUE = f"[{_VALUE_BITS - 1}:0]"

_COMMON = f"""\
  integer checks = 0, cycles = 0;
  reg [31:0] answer;

  task cycle;
    @(negedge clock);
  endtask

  task check(input [255:0] what, input {_VALUE} got, input {_VALUE} wanted);
    begin
      checks = checks + 1;
      if (got !== wanted) $fatal(1, "FAILED: %0s gave %0h, not %0h", what, got, wanted);
    end
  endtask

  // Waits for the work in the background, and expects no error flag.
  task settle(input integer status_code);
    begin
      request(status_code, 0, 0);
      while (answer === {Status.BUSY.value}) request(status_code, 0, 0);
      check("status", answer, 0);
    end
  endtask

  always @(posedge clock) begin
    cycles <= cycles + 1;
    if (cycles == {_MOST_CYCLES}) $fatal(1, "FAILED: no answer after check %0d", checks);
  end
"""


class _Port(NamedTuple):
    direction: str
    bits: str
    name: str


def commands(module: str) -> dict[str, str]:
    """What runs the bench in each simulator, from the export's folder."""
    bench, files = f"{module}_tb", f"{module}_tb.v {module}.v"
    return {
        "Verilator": f"verilator --binary --top-module {bench} {files} && obj_dir/V{bench}",
        "Icarus": f"iverilog -g2012 -o {bench}.vvp {files} && vvp -n {bench}.vvp",
    }


def source(
    module: str,
    verilog: str,
    tasks: str,
    cores: Sequence[Core],
    code_of: Callable[[Core, int], int] = lambda core, code: code,
) -> str:
    """`tasks` drive the module's interface, on which an operation has the code `code_of` gives."""
    ports = _ports(module, verilog)
    tasks = "\n".join([tasks, *(_stream_task(each) for core in cores for each in core.streams)])
    steps = [
        line
        for core in cores
        for step in core.vectors()
        for line in _lines(step, core, partial(code_of, core))
    ]
    return "\n".join(
        [
            f"// Checks {module} against known answers. It prints PASSED, or stops with an error.",
            *(f"//   $ {command}" for command in commands(module).values()),
            "/* verilator lint_off WIDTH */",
            f"module {module}_tb;",
            *_wiring(module, ports, "\n".join([tasks, *steps])),
            "",
            _COMMON,
            tasks,
            "  initial begin",
            "    @(posedge clock) cycle;",
            "    resetting = 0;",
            "    cycle;",
            *(f"    {line}" for line in steps),
            '    $display("PASSED: %0d checks in %0d cycles", checks, cycles);',
            "    $finish;",
            "  end",
            "endmodule",
            "",
        ]
    )


def _ports(module: str, verilog: str) -> list[_Port]:
    (body,) = re.findall(rf"(?ms)^module {module}\(.*?^endmodule", verilog)
    return [_Port(*port) for port in re.findall(r"(?m)^  (input|output) (\[.*?\] )?(\w+);", body)]


def _wiring(module: str, ports: Sequence[_Port], code: str) -> Iterator[str]:
    yield "  reg clock = 0, resetting = 1;"
    yield "  always #5 clock = !clock;"
    yield ""
    for direction, bits, name in ports:
        if name in _CLOCKS:
            yield f"  wire {name} = {_CLOCKS[name]};"
        else:
            yield f"  reg {bits}{name} = 0;" if direction == "input" else f"  wire {bits}{name};"
    yield f"  {module} dut ("
    yield ",\n".join(f"      .{port.name}({port.name})" for port in ports) + ");"
    yield ""
    yield "  // Inputs change on the falling edge. These hold the outputs of the rising one before."
    outputs = [port for port in ports if port.direction == "output"]
    read = [port for port in outputs if f"ticked_{port.name}" in code]
    yield from (f"  reg {port.bits}ticked_{port.name};" for port in read)
    yield "  always @(posedge clock) begin"
    yield from (f"    ticked_{port.name} <= {port.name};" for port in read)
    yield "`ifndef VERILATOR  // which has no unknown values"
    for _, _, name in outputs:
        yield f'    if (!resetting && ^{name} === 1\'bx) $fatal(1, "FAILED: {name} is unknown");'
    yield "`endif"
    yield "  end"


def _stream_task(stream: Stream) -> str:
    port = f"{axi_stream.prefix(stream)}_t"
    if stream.flow == In:
        return f"""\
  task send_{stream.name}(input {_VALUE} data, input last);
    begin
      {{{port}valid, {port}last}} = {{1'b1, last}};
      {port}data = data;
      cycle;
      while (!ticked_{port}ready) cycle;
      {port}valid = 0;
    end
  endtask
"""
    return f"""\
  task expect_{stream.name}(input {_VALUE} data, input last);
    begin
      {port}ready = 1;
      cycle;
      while (!ticked_{port}valid) cycle;
      {port}ready = 0;
      check("{stream.name}", ticked_{port}data, data);
      check("tlast", ticked_{port}last, last);
    end
  endtask
"""


def _sideband(core: Core, name: str) -> dict[str, str]:
    """The bits of a stream's ports that hold each field."""
    (stream,) = (each for each in core.streams if each.name == name)
    port, places, offset = axi_stream.prefix(stream), {}, 0
    for field in axi_stream.user_fields(stream):
        places[field] = f"{port}_tuser[{offset + stream.fields[field] - 1}:{offset}]"
        offset += stream.fields[field]
    if offset == 1:  # Verilog selects no part of a single bit
        places = dict.fromkeys(places, f"{port}_tuser")
    return places | ({"keep": f"{port}_tkeep"} if "keep" in stream.fields else {})


def _lines(step: Step, core: Core, code_of: Callable[[int], int]) -> Iterator[str]:
    match step:
        case Request(operation, a, b, gives):
            yield f"request('h{code_of(step.code):x}, 'h{a:x}, 'h{b:x});  // {operation.name}"
            if gives is not None:
                yield f'check("{operation.name}", answer, \'h{gives:x});'
            if step.waits:
                yield f"settle('h{code_of(STATUS.code):x});"
        case Store(offset, word):
            yield f"store('h{offset:x}, 'h{word:x});"
        case Load(offset, gives):
            yield f"load('h{offset:x});"
            yield f'check("the window", answer, \'h{gives:x});'
        case Exchange(sink, data, source, gives, beside, ends_with):
            for field, bits in _sideband(core, sink).items():
                yield f"{bits} = {_VALUE_BITS}'h{beside.get(field, 0):x};  // {field}"
            yield "fork"
            for task, packet in ((f"send_{sink}", data), (f"expect_{source}", gives)):
                yield "  begin"
                for i, symbol in enumerate(packet, start=1):
                    yield f"    {task}({_VALUE_BITS}'h{symbol:x}, {i == len(packet):d});"
                yield "  end"
            yield "join"
            for field, value in ends_with.items():
                bits = _sideband(core, source)[field]
                yield f'check("{field}", ticked_{bits}, {_VALUE_BITS}\'h{value:x});'
