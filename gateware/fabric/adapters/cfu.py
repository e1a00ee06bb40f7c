"""Sends VexRiscv's custom-0 instructions to the cores, by `funct3`."""

from collections.abc import Mapping
from functools import reduce
from operator import or_

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.port import FUNCT7_BITS, WORD_BITS, PortSignature

FUNCT3_BITS = 3
MAX_IN_FLIGHT = 3

# Seen from the CPU, with the names of LiteX's `Cfu` module.
CFU_SIGNATURE = wiring.Signature(
    {
        "cmd_valid": Out(1),
        "cmd_ready": In(1),
        "cmd_payload_function_id": Out(FUNCT3_BITS + FUNCT7_BITS),
        "cmd_payload_inputs_0": Out(WORD_BITS),
        "cmd_payload_inputs_1": Out(WORD_BITS),
        "rsp_valid": In(1),
        "rsp_ready": Out(1),
        "rsp_payload_outputs_0": In(WORD_BITS),
    }
)


class Dispatcher(wiring.Component):
    """Has a port for each name in `funct3`, and answers 0 to instructions that reach no core.

    An instruction for another core waits until the last core has answered. That keeps responses
    in order without a queue or a register stage.

    If `buffered`, an instruction that has to wait does so here, and not in the CPU. That costs no
    cycle, and keeps the cores' logic out of the CPU's stall signal.
    """

    def __init__(self, funct3: Mapping[str, range], *, buffered: bool = False) -> None:
        claimed: dict[int, str] = {}
        for name, values in funct3.items():
            for value in values:
                if claimed.setdefault(value, name) != name:
                    raise ValueError(f"{name} and {claimed[value]} both use funct3 {value}")
        self._funct3, self._buffered = dict(funct3), buffered
        ports = {name: Out(PortSignature()) for name in funct3}
        super().__init__({"cpu": In(CFU_SIGNATURE), **ports})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cpu = behind_a_buffer(m, self.cpu) if self._buffered else self.cpu
        funct3 = cpu.cmd_payload_function_id[:FUNCT3_BITS]
        funct7 = cpu.cmd_payload_function_id[FUNCT3_BITS:]

        nobody = PortSignature().create()
        m.d.comb += nobody.request.ready.eq(~nobody.response.valid)
        with m.If(nobody.request.ready | nobody.response.ready):
            m.d.sync += nobody.response.valid.eq(nobody.request.valid & nobody.request.ready)

        taken = {value for values in self._funct3.values() for value in values}
        routes = [(getattr(self, name), list(values)) for name, values in self._funct3.items()]
        routes.append((nobody, [v for v in range(1 << FUNCT3_BITS) if v not in taken]))

        # A thermometer code: the CPU's stall signal then depends on single bits.
        in_flight = Signal(MAX_IN_FLIGHT)
        owner = Signal(len(routes))
        target = Cat(funct3.matches(*values) for _, values in routes)
        accepted, answers = [], []
        for index, (port, values) in enumerate(routes):
            allowed = target[index] & (~in_flight[0] | owner[index] & ~in_flight[-1])
            group = (funct3 - values[0])[:2] if len(values) > 1 else Const(0, 2)
            m.d.comb += [
                port.request.valid.eq(cpu.cmd_valid & allowed),
                # Without the gate, every instruction of the CPU's would stir each core's logic.
                port.request.p.op.eq(Mux(target[index], Cat(funct7, group), 0)),
                port.request.p.a.eq(cpu.cmd_payload_inputs_0),
                port.request.p.b.eq(cpu.cmd_payload_inputs_1),
                port.response.ready.eq(cpu.rsp_ready),
            ]
            accepted.append(allowed & port.request.ready)
            answers.append(port.response.payload & owner[index].replicate(WORD_BITS))

        m.d.comb += [
            # VexRiscv takes a low `ready` after an accepted instruction as a reason to send
            # the next one too, whatever it is. So `ready` is low only against a valid command.
            cpu.cmd_ready.eq(Cat(accepted).any() | ~cpu.cmd_valid),
            cpu.rsp_valid.eq(Cat(port.response.valid for port, _ in routes).any()),
            cpu.rsp_payload_outputs_0.eq(reduce(or_, answers)),
        ]
        asked, answered = cpu.cmd_valid & cpu.cmd_ready, cpu.rsp_valid & cpu.rsp_ready
        with m.If(~in_flight[0]):
            m.d.sync += owner.eq(target)
        with m.If(asked & ~answered):
            m.d.sync += in_flight.eq(Cat(1, in_flight))
        with m.Elif(answered & ~asked):
            m.d.sync += in_flight.eq(in_flight >> 1)
        return m


def behind_a_buffer(m: Module, cpu: wiring.PureInterface) -> wiring.PureInterface:
    inner, full = CFU_SIGNATURE.create(), Signal()
    for name in CFU_SIGNATURE.members:
        if name.startswith("cmd_payload"):
            # Unless it is full, it follows the CPU, and so keeps no secret.
            offered = getattr(cpu, name)
            held = Signal.like(offered, reset_less=True)
            m.d.comb += getattr(inner, name).eq(Mux(full, held, offered))
            m.d.sync += held.eq(getattr(inner, name))
    m.d.sync += full.eq(~inner.cmd_ready)
    m.d.comb += [
        inner.cmd_valid.eq(cpu.cmd_valid | full),
        cpu.cmd_ready.eq(~full | ~cpu.cmd_valid),
        cpu.rsp_valid.eq(inner.rsp_valid),
        cpu.rsp_payload_outputs_0.eq(inner.rsp_payload_outputs_0),
        inner.rsp_ready.eq(cpu.rsp_ready),
    ]
    return inner
