"""The jobs that pass over the vector from word 0, at a word a cycle."""

from amaranth import Cat, Module, Mux, ResetInserter, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed, wire
from litegf.gateware.fabric.read_queue import ReadQueue
from litegf.gateware.hqc.intake import TAKER
from litegf.gateware.hqc.reed_muller import COPIES, QUARTER_BITS, another_fits, codeword_quarter
from litegf.gateware.hqc.vector import ADDRESS_BITS, LATENCY, UNIT

JOB = data.StructLayout(dict.fromkeys(("clears", "adds", "gives", "tests", "encodes"), 1))


class Sweep(wiring.Component):
    """One flag in `start` begins that job, in place of any other. `encodes` ends with the last
    block that fits, and the others after so many `words`."""

    def __init__(self, source: stream.Signature) -> None:
        super().__init__(
            {
                **UNIT,
                **TAKER,
                "start": In(JOB),
                "words": In(ADDRESS_BITS + 1),
                "copies": In(COPIES),
                "job": Out(JOB),
                "source": Out(source),
                "found": Out(1),  # a test meets a set bit in this cycle
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        job, start = self.job, self.start
        starts = wire(m, start.as_value().any())
        queue = ReadQueue(self.source.signature, 1 + LATENCY)
        # A word on offer is withdrawn, since no other job can start beside a `give`.
        m.submodules.queue = ResetInserter(start.clears)(queue)
        wiring.connect(m, queue.source, wiring.flipped(self.source))
        left, ends, fresh = Signal.like(self.words), Signal(), Signal()
        address, copies = Signal(ADDRESS_BITS), Signal(COPIES)

        # A word's turn is decided in one cycle, and its access follows in the next.
        gives, adds = wire(m, job.gives & queue.has_room), job.adds & self.offered
        counts = wire(m, job.clears | job.tests | gives | adds)
        encodes, block_left = Signal(), Signal(len(copies) + QUARTER_BITS)
        steps, stepping = delayed(m, counts | encodes), Signal(JOB)
        m.d.sync += [
            stepping.clears.eq(job.clears),
            stepping.adds.eq(adds),
            stepping.encodes.eq(encodes),
        ]
        with m.If(counts):
            m.d.sync += [left.eq(left - 1), ends.eq(left == 2), fresh.eq(0)]
            with m.If(ends):
                m.d.sync += job.eq(0)
        # One more step after a start would be that of the job which it dropped.
        with m.If(delayed(m, starts) | ~steps & ~job.as_value().any()):
            m.d.sync += address.eq(0)
        with m.Elif(steps):
            m.d.sync += address.eq(address + 1)

        awaits_symbol = Signal()
        symbol_comes = wire(m, awaits_symbol & self.offered)
        more = another_fits(m, self.length, copies, starts, delayed(m, symbol_comes))
        m.d.sync += block_left.eq(Mux(encodes, block_left - 1, copies << QUARTER_BITS))
        with m.If(symbol_comes):
            m.d.sync += [awaits_symbol.eq(0), encodes.eq(1)]
        with m.If(encodes & (block_left == 1)):
            m.d.sync += [encodes.eq(0), awaits_symbol.eq(more), job.encodes.eq(more)]

        testing = Signal(1 + LATENCY)
        m.d.sync += testing.eq(Cat(job.tests, testing))
        m.d.sync += self.found.eq(testing[-1] & self.word.any())
        codeword = codeword_quarter(m, self.input, address[:QUARTER_BITS])
        m.d.comb += [
            self.active.eq(job.as_value().any() | ~queue.empty | testing.any()),
            self.expects.eq(job.adds | job.encodes),
            self.wants.eq(job.adds | awaits_symbol),
            self.access.address.eq(address),
            self.access.writes.eq(stepping.as_value().any()),
            self.access.replaces.eq(stepping.clears),
            self.access.addend.eq(
                Mux(stepping.encodes, codeword, 0) | Mux(stepping.adds, self.input, 0)
            ),
            queue.reads.eq(gives),
            queue.payload.eq(Cat(self.word, delayed(m, Cat(fresh, ends), 1 + LATENCY))),
            queue.wiping.eq(job.clears),
        ]
        with m.If(starts):
            m.d.sync += [job.eq(start), left.eq(self.words), ends.eq(self.words == 1), fresh.eq(1)]
            m.d.sync += [copies.eq(self.copies), awaits_symbol.eq(start.encodes), encodes.eq(0)]
        return m
