"""The message schedule and the rounds, as one pipeline that moves a step at a time.

A step is a *round*, or a *turn*, which passes the working variables round a ring and adds a word on
the way: e takes d plus that word, and a takes h. So eight turns add to d, c, b, a, h, g, f and e,
and leave each in its place. Turns load the state, show it, and add the chaining value to it.

Each register has one carry chain before it. A step's word x passes these, one a step:

    w   x
    kw  w + K
    r   kw + h
    p   r + d
    e   p + Σ1(e) + Ch(e, f, g)
    q   e - d, which is the standard's T1
    a   q + Σ0(a) + Maj(a, b, c)

Later steps push it along, so each tap of a line allows for the stages between.
"""

from amaranth import C, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import local_register
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.sha2 import fips180
from litegf.gateware.sha2.words import Words


class Datapath(wiring.Component):
    """Its inputs come a cycle before they act, but for `word`."""

    def __init__(self, width: int) -> None:
        self._width = width
        super().__init__(
            {
                "clear": In(1),
                "wide": In(1),  # SHA-512
                "step": In(1),  # two cycles or more after the last, or three if wide
                "is_round": In(1),
                "round": In(range(fips180.WIDE_ROUNDS)),
                # The step takes the schedule's word, or the chaining value's, or else `word`.
                "expands": In(1),
                "chains": In(1),
                "word": In(width),
                "shown": Out(width),  # what the next turn adds to, if no round came since a turn
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        wide = self.wide if self._width > WORD_BITS else C(0, 1)
        words = Words(m, self._width, self.step, self.clear, wide)
        # Whether each stage holds a round.
        rounds = Signal(6, reset_less=True)
        with m.If(self.clear):
            m.d.sync += rounds.eq(0)
        with m.Elif(self.step):
            m.d.sync += rounds.eq(rounds << 1 | self.is_round)
        in_w, in_kw, _, in_p, in_e, in_q = rounds

        choice, only = words.choice, words.only
        w, e, a = words.line("w", 13), words.line("e", 6), words.line("a", 3)
        chain = words.line("chain", fips180.STATE_WORDS)
        always = C(1, 1)
        older = words.add(w[12], words.sigma(fips180.SMALL_SIGMA_0, w[11], always))
        old = words.add(words.stage("older", older), w[4])
        new = words.add(words.stage("old", old), words.sigma(fips180.SMALL_SIGMA_1, w[0], always))
        other = choice(self.chains, chain[-1], self.word)
        words.shift(w, choice(self.expands, words.stage("new", new), other))

        kw = words.stage("kw", words.add(w[0], only(in_w, words.stage("k", self._constant(m)))))
        r = words.stage("r", words.add(kw, only(in_kw, e[1])))
        p = words.stage("p", words.add(r, a[0]))
        chosen = only(in_p, e[0] & e[1] | ~e[0] & e[2])
        words.shift(e, words.add_three(p, chosen, words.sigma(fips180.BIG_SIGMA_1, e[0], in_p)))
        q = words.stage("q", words.add(e[0], choice(in_e, a[2], e[0]), subtract=True))
        most = choice(in_q, a[0] & a[1] | a[2] & (a[0] | a[1]), e[5])
        words.shift(a, words.add_three(q, most, words.sigma(fips180.BIG_SIGMA_0, a[0], in_q)))

        # The old chaining value leaves, and the sums of the last eight turns follow it in.
        words.shift(chain, e[0], when=self.chains | ~in_e)
        m.d.comb += self.shown.eq(e[3])
        return m

    def _constant(self, m: Module) -> Value:
        count = fips180.WIDE_ROUNDS if self._width > WORD_BITS else fips180.NARROW_ROUNDS
        rows = [row >> 64 - self._width for row in fips180.ROUND_CONSTANTS[:count]]
        if count == fips180.WIDE_ROUNDS:
            rows += 3 * rows[fips180.NARROW_ROUNDS :]  # which costs less than zeros
        m.submodules.constants = table = Memory(
            shape=self._width, depth=len(rows), init=rows, attrs={"rom_style": "logic"}
        )
        port = table.read_port(domain="comb")
        m.d.comb += port.addr.eq(local_register(m, self.round))
        return port.data
