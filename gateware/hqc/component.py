"""The command port of `hqc`, and the three units that take turns at its vector.

                                ┌─▶ Sampler ─┐
    `sink` or `put` ─▶ Intake ──┴─▶ Sweep ───┼─▶ Vector ──▶ `source` or `get`
                                    Decoder ─┘

Cycle 0: the request is taken.
Cycle 1: it is checked.
Cycle 2: it is served. `get` reads its word, and `put` offers its own from the next cycle on.
Cycle 3: the response is offered, and the job starts. `get` and `put` respond once they are done.

No unit's pace depends on the vector or on its input, and no flag does.
"""

from amaranth import Cat, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import wiring

from litegf.gateware.core import Core
from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.frontend import CheckingFrontend
from litegf.gateware.fabric.port import Operation, Status
from litegf.gateware.hqc import operations as ops
from litegf.gateware.hqc.intake import Intake
from litegf.gateware.hqc.reed_muller import Decoder
from litegf.gateware.hqc.sampler import Sampler
from litegf.gateware.hqc.sweep import Sweep
from litegf.gateware.hqc.vector import ACCESS, ADDRESS_BITS, LATENCY, OFFSET_BITS, Vector


class HqcUnit(wiring.Component):
    def __init__(self, core: Core, max_bits: int) -> None:
        self._core, self._max_bits = core, max_bits
        self._sweep = Sweep(core.streams[-1].signature)
        self._sampler, self._decoder = Sampler(), Decoder()
        self._intake = Intake(core.streams[0].signature)
        self._length, self._words = Signal(ops.POSITION_BITS), Signal(ADDRESS_BITS + 1)
        super().__init__(core.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        front = CheckingFrontend(m, self, self._core)
        sweep, sampler, decoder = units = self._sweep, self._sampler, self._decoder
        m.submodules.vector = vector = Vector(self._max_bits)
        m.submodules.sweep, m.submodules.decoder = sweep, decoder
        restarts = delayed(m, front.serves(ops.START))
        m.submodules.sampler = ResetInserter(restarts)(sampler)
        m.submodules.intake = self._intake
        wiring.connect(m, sweep.source, wiring.flipped(self.source))

        # The units hear of a job a cycle after it is served, and are active in the one after.
        serves_job = front.serves(ops.START, *ops.JOBS)
        working = Cat(unit.active for unit in units).any()
        active = delayed(m, serves_job | delayed(m, serves_job) | working)
        getting = Signal(ACCESS)
        m.d.sync += getting.address.eq(Mux(front.serves(ops.GET), front.operand, 0))
        access = getting.as_value()
        for unit in units:
            m.d.comb += [unit.length.eq(self._length), unit.word.eq(vector.word)]
            access |= unit.access.as_value()
        m.d.comb += [vector.access.eq(access), front.busy.eq(active)]
        m.d.sync += self.done.eq(delayed(m, active) & ~active)

        self._check(m, front, active)
        self._start_jobs(m, front, restarts)
        self._offer_input(m, front)

        nonzero, got = Signal(), delayed(m, front.serves(ops.GET), 1 + LATENCY)
        # A test that `start` drops may still find a bit while the wipe begins.
        wiping = Signal()
        m.d.sync += wiping.eq(restarts | wiping & sweep.job.clears)
        m.d.sync += nonzero.eq(~wiping & (nonzero | sweep.found))
        m.d.comb += [
            front.defer.eq(front.serves(ops.PUT, ops.GET)),
            front.finish.eq(got | self._intake.answered),
        ]
        with m.If(got):
            front.respond(vector.word)
        with m.If(front.serves(ops.VERDICT)):
            front.respond(Cat(nonzero, sampler.too_few))  # in the order of `Verdict`
        return m

    def _check(self, m: Module, front: CheckingFrontend, active: Value) -> None:
        a, b = front.offered.a, front.offered.b

        def within(value: Value, least: int, most: Value | int, bits: int) -> Value:
            return (value[bits:] == 0) & (value[:bits] >= least) & (value[:bits] <= most)

        def count(value: Value, most: int) -> Value:
            return within(value, 1, most, most.bit_length())

        candidates_fit = count(b, ops.MAX_CANDIDATES) & (b % ops.CANDIDATE_GROUP == 0)
        conditions: dict[tuple[Operation, ...], Value] = {
            (ops.START,): within(a, ops.MIN_BITS, self._max_bits, ops.POSITION_BITS),
            (ops.ADD, ops.GIVE, ops.TEST): within(a, 1, self._words, ADDRESS_BITS + 1),
            (ops.GET,): (a[ADDRESS_BITS:] == 0) & (a[:ADDRESS_BITS] < self._words),
            (ops.ENCODE, ops.DECODE): count(a, ops.MAX_COPIES),
            (ops.DRAW_NOISE, ops.DRAW_IN_ORDER): count(a, ops.MAX_WEIGHT),
            (ops.DRAW_KEY,): count(a, ops.MAX_WEIGHT) & candidates_fit,
        }
        with m.If(front.fails(conditions)):
            front.reject(Status.ARGUMENT)
        has_length = delayed(m, self._length.any())
        with m.If(front.checks(*ops.JOBS, ops.GET, ops.VERDICT)):
            with m.If(~has_length):
                front.reject(Status.SEQUENCE)
            with m.Elif(active):
                front.reject(Status.COLLISION)

    def _start_jobs(self, m: Module, front: CheckingFrontend, restarts: Value) -> None:
        """The request stays in the front end for the cycle after it is served."""
        sweep, sampler, decoder, a = self._sweep, self._sampler, self._decoder, front.operand
        length = a[: ops.POSITION_BITS]
        words = delayed(m, length[OFFSET_BITS:] + length[:OFFSET_BITS].any())
        with m.If(front.serves(ops.START)):
            m.d.sync += [self._length.eq(length), self._words.eq(words)]
        m.d.sync += [
            sweep.start.clears.eq(front.serves(ops.START, ops.CLEAR)),
            sweep.start.adds.eq(front.serves(ops.ADD)),
            sweep.start.gives.eq(front.serves(ops.GIVE)),
            sweep.start.tests.eq(front.serves(ops.TEST)),
            sweep.start.encodes.eq(front.serves(ops.ENCODE)),
            decoder.start.eq(front.serves(ops.DECODE)),
            decoder.flushing.eq(sweep.job.clears),
            sampler.start_noise.eq(front.serves(ops.DRAW_NOISE, ops.DRAW_IN_ORDER)),
            sampler.start_key.eq(front.serves(ops.DRAW_KEY)),
            self._intake.reverse.eq(front.serves(ops.DRAW_IN_ORDER)),
            self._intake.wiping.eq(sweep.job.clears),
        ]
        m.d.comb += [
            sweep.words.eq(Mux(sweep.start.clears, self._words, a)),
            sweep.copies.eq(a),
            decoder.stop.eq(restarts),
            decoder.copies.eq(a),
            sampler.weight.eq(a),
            sampler.candidates.eq(front.request.b),
            self._intake.count.eq(a),
        ]

    def _offer_input(self, m: Module, front: CheckingFrontend) -> None:
        sweep, sampler, intake = self._sweep, self._sampler, self._intake
        wiring.connect(m, wiring.flipped(self.sink), intake.sink)
        for unit in (sweep, sampler):
            m.d.comb += [unit.offered.eq(intake.offered), unit.input.eq(intake.input)]
        m.d.comb += [
            intake.expects.eq(sweep.expects | sampler.expects),
            intake.wants.eq(sweep.wants | sampler.wants),
            intake.put.eq(front.serves(ops.PUT)),
            intake.operand.eq(front.operand),
        ]
        with m.If(intake.unwanted):
            front.refuse(Status.SEQUENCE)
