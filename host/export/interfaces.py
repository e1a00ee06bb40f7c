"""The ways into an exported module, and how a test bench drives each.

A bench changes its outputs on the clock's falling edge. `ticked_X` is port X at the rising edge
before that, and the task `cycle` waits for the next falling one.
"""

from collections.abc import Callable
from dataclasses import dataclass

from amaranth.lib import wiring

from litegf.gateware.core import Core
from litegf.gateware.fabric.adapters import wishbone
from litegf.gateware.fabric.adapters.axi_lite import AxiLitePeripheral
from litegf.gateware.fabric.adapters.peripheral import Peripheral
from litegf.gateware.fabric.port import OPERATION_BITS, WORD_BITS, Window

_WISHBONE = """\
  task transfer(input we, input integer offset, input integer word);
    begin
      {bus__cyc, bus__stb, bus__we, bus__sel} = {2'b11, we, 4'hf};
      bus__adr = offset / 4;
      bus__dat_w = word;
      cycle;
      while (!ticked_bus__ack) cycle;
      {bus__cyc, bus__stb} = 0;
      answer = ticked_bus__dat_r;
    end
  endtask

  task write(input integer offset, input integer word);
    transfer(1, offset, word);
  endtask

  task read(input integer offset);
    transfer(0, offset, 0);
  endtask
"""

_AXI_LITE = """\
  task write(input integer offset, input integer word);
    begin
      {s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_wstrb} = {3'b111, 4'hf};
      s_axi_awaddr = offset;
      s_axi_wdata = word;
      while (s_axi_bready) begin
        cycle;
        if (ticked_s_axi_awready) s_axi_awvalid = 0;
        if (ticked_s_axi_wready) s_axi_wvalid = 0;
        if (ticked_s_axi_bvalid) s_axi_bready = 0;
      end
      check("bresp", ticked_s_axi_bresp, 0);
    end
  endtask

  task read(input integer offset);
    begin
      {s_axi_arvalid, s_axi_rready} = 2'b11;
      s_axi_araddr = offset;
      while (s_axi_rready) begin
        cycle;
        if (ticked_s_axi_arready) s_axi_arvalid = 0;
        if (ticked_s_axi_rvalid) s_axi_rready = 0;
      end
      check("rresp", ticked_s_axi_rresp, 0);
      answer = ticked_s_axi_rdata;
    end
  endtask
"""


def _on_a_bus(accesses: str, window: Window | None) -> str:
    tasks = f"""{accesses}
  task request(input integer code, input integer a, input integer b);
    begin
      write('h{wishbone.OPERAND_B:x}, b);
      write('h{wishbone.OPERATIONS:x} + 4 * code, a);
      read('h{wishbone.RESULT:x});
    end
  endtask
"""
    if not window:
        return tasks
    return f"""{tasks}
  task store(input integer offset, input integer word);
    write('h{wishbone.window_offset(window):x} + offset, word);
  endtask

  task load(input integer offset);
    read('h{wishbone.window_offset(window):x} + offset);
  endtask
"""


def handshakes(request: str, payload: str, response: str, result: str) -> str:
    """The task `request`, for two streams whose ports have these prefixes."""
    return f"""\
  task request(input integer code, input integer a, input integer b);
    begin
      {payload};
      {{{request}valid, {response}ready}} = 2'b11;
      while ({response}ready) begin
        cycle;
        if (ticked_{request}ready) {request}valid = 0;
        if (ticked_{response}valid) {response}ready = 0;
      end
      answer = ticked_{response}{result};
    end
  endtask
"""


def _on_the_bare_port(window: Window | None) -> str:
    payload = f"port__request__payload = {{b, a, code[{OPERATION_BITS - 1}:0]}}"
    tasks = handshakes("port__request__", payload, "port__response__", "payload")
    if not window:
        return tasks
    lanes = window.width // 8
    return f"""{tasks}
  // A byte at a time, which suits a window of any width.
  task store(input integer offset, input integer word);
    integer i;
    for (i = 0; i < {WORD_BITS // 8}; i = i + 1) begin
      window__addr = (offset + i) / {lanes};
      window__w_en = {lanes}'d1 << (offset + i) % {lanes};
      window__w_data = {{{lanes}{{word[8*i+:8]}}}};
      cycle;
      window__w_en = 0;
    end
  endtask

  task load(input integer offset);
    integer i;
    for (i = 0; i < {WORD_BITS // 8}; i = i + 1) begin
      window__addr = (offset + i) / {lanes};
      window__r_en = 1;
      cycle;
      window__r_en = 0;
      repeat ({window.latency}) cycle;
      answer[8*i+:8] = ticked_window__r_data[8*((offset+i)%{lanes})+:8];
    end
  endtask
"""


@dataclass(frozen=True)
class Interface:
    create: Callable[[Core], wiring.Component]
    tasks: Callable[[Window | None], str]  # `request`, and for a window `store` and `load`
    note: str  # for the description, under the ports
    has_registers: bool = True
    is_axi: bool = False


INTERFACES = {
    "wishbone": Interface(
        Peripheral, lambda window: _on_a_bus(_WISHBONE, window), "`bus__adr` counts 32-bit words."
    ),
    "axi-lite": Interface(
        AxiLitePeripheral,
        lambda window: _on_a_bus(_AXI_LITE, window),
        "The `s_axi_` ports are AXI4-Lite, with byte addresses. A write of only some of a "
        "register's bytes does nothing, and gets SLVERR.",
        is_axi=True,
    ),
    "stream": Interface(
        lambda core: core.create(),
        _on_the_bare_port,
        f"From bit 0, the request's payload is the operation's code ({OPERATION_BITS} bits), "
        "a and b. Each request gets one response, in order.",
        has_registers=False,
    ),
}
