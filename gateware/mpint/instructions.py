"""Cheng's six instructions on one multiplier, for any word and limb width.

With DSPs, from the cycle in which an instruction is taken:

    0 to 2   Its operands are multiplied. Beside that, b is shifted and added to a.
    3        Its term is chosen from those, and its accumulator is read.
    4        They are added, which gives the `result`.
    5        The accumulator is written. Until then the sum is passed to those that need it.

One adder of a word serves all, so some instructions take two beats. MADDHU finds the low word's
carry first. EXCHANGE and TURN read the accumulator first, if they are to answer with it.
"""

from enum import Enum

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.mpint.arithmetic import add, gated, piped
from litegf.gateware.mpint.multiplier import Multiplier, Quartered, Serial
from litegf.gateware.mpint.operations import ACCUMULATORS


class Function(Enum):
    """MADDRLU and MADDRHU are the poster's `madd57lu` and `madd57hu`, at any limb width."""

    MADDLU = 0
    MADDHU = 1
    CADD = 2
    MADDRLU = 3
    MADDRHU = 4
    SRAIADD = 5
    EXCHANGE = 6
    TURN = 7


class _Term(Enum):
    LOW = 0
    HIGH = 1
    LOW_LIMB = 2
    HIGH_LIMB = 3
    SUM = 4
    CARRY = 5
    ZERO = 6


_BEAT = data.StructLayout({"valid": 1, "adds": 1, "carries": 1, "keep": 1, "answer": 1})
_FINE_SHIFT = 2  # the bits of a shift that take effect in its first cycle


class InstructionUnit(wiring.Component):
    """An instruction must stay until it is `ready`, and gives a `result` if `answer` is set.

    The third operand is the accumulator `index`, which takes the result if `keep` is set.
    For SRAIADD, `index` is the shift. The accumulators are undefined until written.
    `head` is accumulator 0, and valid if no instruction from before the last cycle may change it.
    """

    def __init__(self, *, word: int, limb: int, dsp: bool) -> None:
        self._word, self._limb = word, limb
        self._multiplier: Multiplier = (Quartered if dsp else Serial)(word, word)
        index = range(max(word, ACCUMULATORS))
        instruction = data.StructLayout(
            {"function": Function, "index": index, "keep": 1, "answer": 1, "a": word, "b": word}
        )
        super().__init__(
            {
                "instruction": In(stream.Signature(instruction)),
                "result": Out(stream.Signature(word, always_ready=True)),
                "head": Out(stream.Signature(word, always_ready=True)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.multiplier = self._multiplier
        m.submodules.accumulators = memory = Memory(shape=self._word, depth=ACCUMULATORS, init=[])
        read, head = (memory.read_port(domain="comb") for _ in range(2))
        write, latency = memory.write_port(), self._multiplier.latency

        first = Signal(range(ACCUMULATORS))  # where accumulator 0 is: turning moves no data
        now, (beat, choice) = self.instruction.p, self._issue(m)
        with m.If(
            self.instruction.valid & self.instruction.ready & (now.function == Function.TURN)
        ):
            m.d.sync += first.eq(first + 1)
        beats, addresses = [beat], [(first + now.index)[: len(first)]]
        for _ in range(latency + 2):
            beats.append(delayed(m, beats[-1]))
            addresses.append(piped(m, addresses[-1]))

        def writes(stage: int, address: Value) -> Value:
            return beats[stage].keep & (addresses[stage] == address)

        changing = Cat(writes(stage, first) for stage in range(1, len(beats)))
        m.d.comb += [head.addr.eq(first), self.head.payload.eq(piped(m, head.data))]
        m.d.sync += self.head.valid.eq(~changing.any())

        # A beat takes the sum of the one before as it adds, and of the one before that as it reads.
        total = Signal(self._word, reset_less=True)
        term = self._choose(m, piped(m, choice, latency))
        follows, trails = (
            piped(m, writes(latency - 1 + gap, addresses[latency - 1])) for gap in (1, 2)
        )
        adds = beats[latency].adds
        stored = piped(m, Mux(trails, total, read.data))
        addend = gated(total, piped(m, adds & follows)) | gated(stored, piped(m, adds & ~follows))

        adding, carry = beats[latency + 1], Signal(reset_less=True)
        summed = Signal(self._word + 1)
        m.d.comb += [
            summed.eq(add(term, addend, carry & adding.carries)),
            self.result.valid.eq(adding.answer),
            self.result.payload.eq(summed),
            read.addr.eq(addresses[latency]),
            write.addr.eq(addresses[-1]),
            write.data.eq(total),
            write.en.eq(beats[-1].keep),
        ]
        with m.If(adding.valid):
            m.d.sync += Cat(total, carry).eq(summed)
        return m

    def _issue(self, m: Module) -> tuple[data.View, Value]:
        """The beat that starts in this cycle, and its term."""
        now, multiplier = self.instruction.p, self._multiplier
        resting = Signal(multiplier.interval - 1)  # the multiplier has had a beat too lately
        issues, second = self.instruction.valid & ~resting.any(), Signal()
        moves = (now.function == Function.EXCHANGE) | (now.function == Function.TURN)
        first_of_two = ((now.function == Function.MADDHU) | moves & now.answer) & ~second
        m.d.sync += resting.eq(Cat(issues, resting))
        with m.If(issues):
            m.d.sync += second.eq(first_of_two)

        beat, term = Signal(_BEAT), Signal(_Term)
        m.d.comb += [
            self.instruction.ready.eq(~resting.any() & ~first_of_two),
            multiplier.a.eq(now.a),
            multiplier.b.eq(now.b),
            multiplier.valid.eq(issues),
            beat.valid.eq(issues),
            beat.adds.eq(Mux(moves, first_of_two, ~second & (now.function != Function.SRAIADD))),
            beat.carries.eq(second & ~moves),
            beat.keep.eq(issues & now.keep & ~first_of_two),
            beat.answer.eq(issues & now.answer & (first_of_two == moves)),
        ]
        terms = {
            Function.MADDLU: _Term.LOW,
            Function.MADDHU: Mux(second, _Term.HIGH, _Term.LOW),
            Function.CADD: _Term.CARRY,
            Function.MADDRLU: _Term.LOW_LIMB,
            Function.MADDRHU: _Term.HIGH_LIMB,
            Function.SRAIADD: _Term.SUM,
        }
        m.d.comb += term.eq(Mux(first_of_two, _Term.ZERO, _Term.SUM))
        with m.Switch(now.function):
            for function, value in terms.items():
                with m.Case(function):
                    m.d.comb += term.eq(value)
        return beat, term

    def _choose(self, m: Module, choice: Value) -> Value:
        word, limb, product = self._word, self._limb, self._multiplier.product
        total, term = self._shift_and_add(m), Signal(word, reset_less=True)
        terms = {
            _Term.LOW: product,
            _Term.HIGH: product[word:],
            _Term.LOW_LIMB: product[:limb],
            _Term.HIGH_LIMB: product[limb:],
            _Term.SUM: total,
            _Term.CARRY: total[word],
        }
        m.d.sync += term.eq(0)
        with m.Switch(choice):
            for name, value in terms.items():
                with m.Case(name):
                    m.d.sync += term.eq(value)
        return term

    def _shift_and_add(self, m: Module) -> Value:
        """a + (b >> i) for SRAIADD, a + b for CADD, and otherwise b, as late as the product."""
        now = self.instruction.p
        shifts = now.function == Function.SRAIADD
        shift = gated(now.index, shifts)
        a = piped(m, Mux(piped(m, ~shifts & (now.function != Function.CADD)), 0, piped(m, now.a)))
        b = piped(m, now.b.as_signed() >> shift[:_FINE_SHIFT])
        coarse = Cat(Const(0, _FINE_SHIFT), piped(m, shift[_FINE_SHIFT:]))
        b = piped(m, b >> coarse).as_unsigned()
        return piped(m, a + b, self._multiplier.latency - 2)
