"""The adapters, between any asker and any cores that keep the port's rules.

The stand-ins wait for up to `wait` cycles at each step.
"""

from types import SimpleNamespace

import pytest
from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring

from litegf.gateware.fabric.adapters import cfu, wishbone
from litegf.gateware.fabric.adapters.arbiter import Arbiter
from litegf.gateware.fabric.adapters.cfu import FUNCT3_BITS, MAX_IN_FLIGHT, Dispatcher
from litegf.gateware.fabric.adapters.wishbone import WORD_BYTES, WishboneAdapter
from litegf.gateware.fabric.port import FUNCT7_BITS, OPERATION_BITS, WORD_BITS, Window
from litegf.gateware.registry import CORES
from tests.proofs.checker import Proof
from tests.proofs.marks import long
from tests.proofs.rules import assume_a_core, assume_an_asker, fires, steady, unanswered

either_wait = pytest.mark.parametrize("wait", [1, long(2)])


def oldest(proof, port, tag):
    """The `tag` that went with the oldest unanswered request, and whether there is one."""
    count = unanswered(proof, port)
    proof.claim("order", count <= MAX_IN_FLIGHT)
    tags = Signal(len(tag) * MAX_IN_FLIGHT)
    with proof.m.If(fires(port.request)):
        proof.m.d.sync += tags.eq(Cat(tag, tags))
    return Cat(tag, tags).word_select(count[:2], len(tag)), count != 0


def claim_service(proof, port, bound):
    proof.claim("steady", steady(proof, port.response))
    owed = (unanswered(proof, port) != 0) & ~port.response.valid
    for waiting in (owed, port.request.valid & ~port.request.ready):
        proof.claim("bound", proof.lasts_at_most(bound, waiting))


def broken_arbiter(wait=1):
    arbiter = Arbiter()
    proof, core, askers = Proof(arbiter), arbiter.core, (arbiter.direct, arbiter.bus)
    assume_a_core(proof, core, wait)
    proof.assume(unanswered(proof, arbiter.direct) < MAX_IN_FLIGHT, when=askers[0].request.valid)
    owner, _ = oldest(proof, core, fires(arbiter.bus.request))
    proof.claim("request", steady(proof, core.request))
    proof.claim("request", sum(fires(a.request) for a in askers) == fires(core.request))
    for index, asker in enumerate(askers):
        assume_an_asker(proof, asker, wait)
        claim_service(proof, asker, 16 * wait + 4)
        request, response = asker.request, asker.response
        proof.claim("request", request.p == core.request.p, when=fires(request))
        proof.claim("order", response.valid == core.response.valid & (owner == index))
        passed = (response.p == core.response.p) & (response.ready == core.response.ready)
        proof.claim("order", passed, when=response.valid)
    return proof.broken()


def as_a_port(cpu):
    command = Cat(cpu.cmd_payload_function_id, cpu.cmd_payload_inputs_0, cpu.cmd_payload_inputs_1)
    result = cpu.rsp_payload_outputs_0
    return SimpleNamespace(
        request=SimpleNamespace(valid=cpu.cmd_valid, ready=cpu.cmd_ready, payload=command),
        response=SimpleNamespace(valid=cpu.rsp_valid, ready=cpu.rsp_ready, payload=result),
    )


def broken_dispatcher(wait=1):
    funct3 = {name: core.funct3 for name, core in CORES.items() if core.funct3}
    dispatcher = Dispatcher(funct3)
    proof, cpu = Proof(dispatcher), dispatcher.cpu
    function, a, b = cpu.cmd_payload_function_id, cpu.cmd_payload_inputs_0, cpu.cmd_payload_inputs_1
    asker, result = as_a_port(cpu), cpu.rsp_payload_outputs_0
    request, response = asker.request, asker.response
    assume_an_asker(proof, asker, wait)
    claim_service(proof, asker, 6 * (wait + 1))
    proof.claim("spurious", cpu.cmd_ready, when=~cpu.cmd_valid)

    group, funct7 = function[:FUNCT3_BITS], function[FUNCT3_BITS:]
    targets = Cat(group.matches(*values) for values in funct3.values())
    owners, asked = oldest(proof, asker, targets)
    proof.claim("order", asked, when=response.valid)
    proof.claim("order", result == 0, when=response.valid & (owners == 0))
    for (name, values), target, owner in zip(funct3.items(), targets, owners, strict=True):
        core = getattr(dispatcher, name)
        assume_a_core(proof, core, wait)
        code = (funct7 + (group - values[0] << FUNCT7_BITS))[:OPERATION_BITS]
        proof.claim("request", steady(proof, core.request))
        proof.claim("request", fires(core.request) == fires(request) & target)
        proof.claim("request", Value.cast(core.request.p) == Cat(code, a, b), when=target)
        proof.claim("order", fires(core.response) == fires(response) & owner)
        proof.claim("order", result == core.response.p, when=response.valid & owner)
    return proof.broken()


class Buffer(wiring.Component):
    cpu: wiring.In(cfu.CFU_SIGNATURE)
    dispatcher: wiring.Out(cfu.CFU_SIGNATURE)

    def elaborate(self, platform):
        m = Module()
        wiring.connect(m, cfu.behind_a_buffer(m, self.cpu), wiring.flipped(self.dispatcher))
        return m


def broken_buffer():
    buffer = Buffer()
    proof = Proof(buffer)
    given, passed = as_a_port(buffer.cpu).request, as_a_port(buffer.dispatcher).request
    proof.assume(passed.ready, when=~passed.valid)  # as the dispatcher's own proof claims
    waiting = Signal(2)
    proof.m.d.sync += waiting.eq(waiting + fires(given) - fires(passed))
    last = proof.past(proof.latest(given.payload, when=fires(given)))
    proof.claim("spurious", given.ready, when=~given.valid)
    proof.claim("order", (waiting <= 1) & (passed.valid == given.valid | waiting[0]))
    proof.claim("request", passed.payload == Mux(waiting, last, given.payload))
    return proof.broken()


def broken_bus_adapter(window, wait=1):
    adapter = WishboneAdapter(window)
    proof, bus, port = Proof(adapter), adapter.bus, adapter.port
    assume_a_core(proof, port, wait)
    # The master may give an access up, as LiteX's does at its time-out, but not alter it.
    active, access = bus.cyc & bus.stb, Cat(bus.adr, bus.we, bus.sel, bus.dat_w)
    waited = proof.past(active & ~bus.ack)
    proof.assume(access == proof.past(access), when=waited & active)
    proof.claim("ack", waited, when=bus.ack)
    latency = window.latency + 1 if window else 0
    proof.claim("bound", proof.lasts_at_most(2 * wait + 2 + latency, active & ~bus.ack))

    address, writes, lanes, data = map(proof.past, (bus.adr, bus.we, bus.sel, bus.dat_w))
    in_window = address * WORD_BYTES >= wishbone.window_offset(window) if window else Cat(0)
    offset = address * WORD_BYTES % wishbone.PORT_SIZE
    written, read = bus.ack & writes, bus.ack & ~writes
    issued = written & ~in_window & (offset >= wishbone.OPERATIONS)
    b = proof.latest(data, when=written & ~in_window & ~issued)
    request = proof.latest(Cat(address[:OPERATION_BITS], data, b), when=issued)
    owed = Signal()
    proof.m.d.sync += owed.eq((owed | issued) & ~fires(port.request))
    proof.claim("request", port.request.valid == owed | issued)
    proof.claim("request", Value.cast(port.request.p) == request, when=port.request.valid)
    proof.claim("order", ~owed & (unanswered(proof, port) == 0), when=bus.ack)
    result = proof.latest(port.response.p, when=fires(port.response))
    proof.claim("result", bus.dat_r == result, when=read & ~in_window)

    if window:
        memory, shift = adapter.window, (window.width // WORD_BITS).bit_length() - 1
        row, word = address[shift:][: len(memory.addr)], address[:shift]
        writing, reading = written & in_window, read & in_window
        proof.claim("window", memory.w_en == Mux(writing, lanes << word * WORD_BYTES, 0))
        proof.claim("window", memory.addr == row, when=writing)
        proof.claim("window", memory.w_data.word_select(word, WORD_BITS) == data, when=writing)
        asked = proof.past(Cat(memory.r_en, memory.addr), window.latency)
        proof.claim("window", asked == Cat(1, row), when=reading)
        proof.claim("window", bus.dat_r == memory.r_data.word_select(word, WORD_BITS), when=reading)
    return proof.broken()


@either_wait
def test_the_arbiter_returns_each_response_to_its_asker_and_starves_neither(wait):
    assert broken_arbiter(wait) is None


@either_wait
def test_the_dispatcher_routes_each_instruction_and_answers_in_order(wait):
    assert broken_dispatcher(wait) is None


def test_the_buffer_passes_each_instruction_on_once_and_at_once():
    assert broken_buffer() is None


WINDOW = CORES["polymul"]().window


@pytest.mark.parametrize(
    ("window", "wait"),
    [
        pytest.param(None, 1, id="no-window"),
        long(WINDOW, 2, id="polymul"),
        long(Window(size=256, width=128, latency=1), 1, id="wide"),
    ],
)
def test_the_bus_adapter_acknowledges_each_access_once_and_carries_it_out(window, wait):
    assert broken_bus_adapter(window, wait) is None


def test_an_arbiter_that_lends_the_core_too_soon(plant):
    plant(Arbiter.elaborate, "in_flight == 0", "in_flight <= 1")
    assert broken_arbiter() in ("order", "steady")


@pytest.mark.long
def test_an_arbiter_that_starves_the_bus(plant):
    plant(Arbiter.elaborate, " | asked)", ")")
    assert broken_arbiter() == "bound"


@pytest.mark.long
def test_a_dispatcher_that_lets_a_core_overtake(plant):
    plant(Dispatcher.elaborate, "owner[index] & ~in_flight[-1]", "~in_flight[-1]")
    assert broken_dispatcher() == "order"


@pytest.mark.long
def test_a_buffer_that_loses_an_instruction(plant):
    plant(cfu.behind_a_buffer, "~full | ~cpu.cmd_valid", "1")
    assert broken_buffer() in ("order", "request")


@pytest.mark.long
def test_a_bus_adapter_that_acknowledges_twice(plant):
    plant(WishboneAdapter.elaborate, " & ~bus.ack", "")
    assert broken_bus_adapter(None) == "ack"


@pytest.mark.long
def test_a_bus_adapter_that_hangs_on_a_window_read(plant):
    plant(WishboneAdapter.elaborate, "read_age << 1", "read_age << 2")
    assert broken_bus_adapter(WINDOW) == "bound"
