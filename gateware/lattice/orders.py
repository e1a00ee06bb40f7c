"""The checks on an order, and the queue in which it waits."""

from collections.abc import Iterator

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.port import REGISTER_NAME_BITS, Operation, named_register
from litegf.gateware.lattice import operations as ops
from litegf.gateware.lattice.modular import staged
from litegf.gateware.lattice.rings import DSA, KEM, LANE_BITS, VALUE_BITS

CODE_BITS = (len(ops.ORDERS) - 1).bit_length()
SLOT_BITS = (KEM.slots - 1).bit_length()

ENTRY = data.StructLayout(
    {
        "code": CODE_BITS,
        "dsa": 1,
        "d": SLOT_BITS + 1,
        "s": SLOT_BITS + 1,
        "t": REGISTER_NAME_BITS,
        "constant": VALUE_BITS,
        "has_constant": 1,
    }
)

# The order that runs. Its slots are counted in ML-KEM's, of which ML-DSA's take two.
ORDER = data.StructLayout(
    {
        **{operation.name: 1 for operation in ops.ORDERS},
        "butterflies": 1,
        "inputs": 1,
        "outputs": 1,
        "dsa": 1,
        "d": SLOT_BITS,
        "s": SLOT_BITS,
        "t": SLOT_BITS,
        "to_factor": 1,
        "has_s": 1,
        "bits": SLOT_BITS,
        "words": REGISTER_NAME_BITS,
        "constant": VALUE_BITS,
        "signed": 1,  # fields stand for the constant less a coefficient
    }
)


def _among(code: Value, *operations: Operation) -> Value:
    return code[:CODE_BITS].matches(*(each.code for each in operations))


def entry(request: data.View) -> Iterator[Value]:
    """The fields of `ENTRY`."""
    d, s, t = (named_register(request.a, position) for position in range(3))
    constant = request.b[:VALUE_BITS]
    yield from (request.op[:CODE_BITS], request.a[ops.DSA_BIT])
    yield from (d[: SLOT_BITS + 1], s[: SLOT_BITS + 1], t, constant, constant.any())


def faults(request: data.View) -> Iterator[Value]:
    """Each way in which an order's operands may be out of range."""
    d, s, t = (named_register(request.a, position) for position in range(3))
    b, dsa = request.b, request.a[ops.DSA_BIT]

    def slot(name: Value) -> Value:
        return (name[SLOT_BITS:] == 0) & ~(dsa & name[SLOT_BITS - 1])

    def few(value: Value, allowed: range) -> Value:
        bits = allowed[-1].bit_length()
        return (value[bits:] == 0) & value[:bits].matches(*allowed)

    scaling = (ops.SCALE, ops.ROUND, ops.COMPRESS)
    in_place = (ops.TRANSFORM, ops.INVERT, ops.MULTIPLY, ops.TWIST, ops.WIPE, *ops.OUTPUTS)
    with_constant = (*scaling, ops.UNPACK, *ops.OUTPUTS)
    widths = [few(s, range(1, ring.most_bits + 1)) for ring in (DSA, KEM)]
    rules = [
        (ops.ORDERS, request.a[ops.DSA_BIT + 1 :] == 0),
        (ops.ORDERS, slot(d) | (d == ops.FACTOR)),
        (in_place, d != ops.FACTOR),
        ((ops.MULTIPLY, *scaling), slot(s) | (s == ops.ZERO)),
        ((ops.MULTIPLY, ops.TWIST, *scaling), slot(t)),
        ((ops.MULTIPLY,), dsa | ~t[0] & (d[:SLOT_BITS] != Cat(1, t[1:SLOT_BITS]))),
        ((ops.TWIST, ops.DECOMPRESS), ~dsa),
        ((*ops.INPUTS, ops.GIVE, ops.PACK), Mux(dsa, *widths)),
        (ops.INPUTS, t != 0),
        ((*with_constant, ops.DECOMPRESS), b[VALUE_BITS:] == 0),
        (with_constant, ~dsa | (b[:VALUE_BITS] < DSA.modulus)),
        (with_constant, dsa | (b[LANE_BITS:VALUE_BITS] == 0) & (b[:LANE_BITS] < KEM.modulus)),
        ((ops.ROUND, ops.COMPRESS), b[LANE_BITS:VALUE_BITS] == 0),
        ((ops.DECOMPRESS,), s[:SLOT_BITS] != LANE_BITS),
        ((ops.BINOMIAL,), few(b, range(2, 4)) & (s[:SLOT_BITS] == 2 * b[:2])),
        ((ops.BOUNDED,), few(b, range(2, 5, 2)) & (s[:SLOT_BITS] == 4)),
    ]
    return (_among(request.op, *operations) & ~holds for operations, holds in rules)


class Queue(wiring.Component):
    """Holds `order` from the cycle before `soon` until after `finish`. Reset starts a job too,
    which is the wiping of the store.

    `stop` empties the queue, and `stopping` then lasts until the job has finished.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "push": In(1),
                "entry": In(ENTRY),
                "stop": In(1),
                "finish": In(1),
                "level": Out(range(ops.QUEUE_PLACES + 1)),
                "order": Out(ORDER),
                "soon": Out(1),
                "stopping": Out(1),
                "busy": Out(1, init=1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.places = places = memory.Memory(shape=ENTRY, depth=ops.QUEUE_PLACES, init=[])
        tail, head = places.write_port(), places.read_port(domain="comb")
        m.d.comb += [tail.en.eq(self.push), tail.data.eq(self.entry)]
        oldest = ENTRY(staged(m, head.data.as_value()))

        running, waiting, launch = Signal(init=1), Signal(), Signal()
        m.d.sync += [
            self.level.eq(self.level + self.push - launch),
            waiting.eq(self.level != 0),
            launch.eq(waiting & ~running & ~launch & ~self.stopping),
            self.busy.eq(self.push | (self.level != 0) | running),
        ]
        m.d.comb += self.soon.eq(delayed(m, launch, 2))
        with m.If(self.push):
            m.d.sync += tail.addr.eq(tail.addr + 1)
        with m.If(self.finish):
            m.d.sync += running.eq(0)
        with m.If(launch):
            m.d.sync += [running.eq(1), head.addr.eq(head.addr + 1)]
            self._decode(m, oldest)
        with m.If(self.stop):
            m.d.sync += [self.level.eq(0), waiting.eq(0), launch.eq(0), head.addr.eq(tail.addr)]
        m.d.sync += self.stopping.eq(self.stop | self.stopping & running)
        return m

    def _decode(self, m: Module, oldest: data.View) -> None:
        order, code = self.order, oldest.code
        butterflies, outputs = _among(code, ops.TRANSFORM, ops.INVERT), _among(code, *ops.OUTPUTS)
        d, s, t = (Mux(oldest.dsa, name << 1, name) for name in (oldest.d, oldest.s, oldest.t))
        m.d.sync += [order[each.name].eq(code == each.code) for each in ops.ORDERS]
        m.d.sync += [
            order.butterflies.eq(butterflies),
            order.inputs.eq(_among(code, *ops.INPUTS)),
            order.outputs.eq(outputs),
            order.dsa.eq(oldest.dsa),
            order.d.eq(d),
            order.s.eq(Mux(butterflies, d, s)),
            order.t.eq(Mux(butterflies | outputs | (code == ops.WIPE.code), d, t)),
            order.to_factor.eq(oldest.d[SLOT_BITS]),
            order.has_s.eq(butterflies | ~oldest.s[SLOT_BITS] & (code != ops.TWIST.code)),
            order.bits.eq(oldest.s),
            order.words.eq(oldest.t),
            order.constant.eq(oldest.constant),
            order.signed.eq(oldest.has_constant & (code != ops.UNIFORM.code)),
        ]
