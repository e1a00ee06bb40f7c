"""The state and the round function, a number of slices at a time.

Each lane is a shift register: `width` bits leave at the bottom, pass through the round logic and
enter at the top, so that a pass of 64/width cycles renews every lane. A block takes 49 passes:

- In the first 25 the lanes move down a ring, from lane 0 back to lane 24. Data goes in and out
  there, so no lane needs an address. The 25th, which brings them home, also does θ.
- Each of the other 24 does ρ, π, χ and ι of one round and, but for the last, θ of the next.
"""

from amaranth import C, Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.clmul import xor_all
from litegf.gateware.keccak.fips202 import (
    DESTINATIONS,
    LANE_BITS,
    LANES,
    ROTATIONS,
    ROUND_CONSTANTS,
    ROUNDS,
)

PASSES = LANES + ROUNDS


class State(wiring.Component):
    """`advance` starts a pass, in which `feed` is added to `head` as that leaves.

    After the pass that moves `last_lane`, the rest of the block follows by itself. With
    `pads` it follows at once, and that lane's top bit is inverted. Only `clear` resets the lanes.
    """

    def __init__(self, width: int) -> None:
        self._width = width
        self._steps = LANE_BITS // width
        super().__init__(
            {
                "last_lane": In(range(LANES)),
                "clear": In(1),
                "advance": In(1),
                "pads": In(1),
                "feed": In(width),
                "head": Out(LANE_BITS),
                "busy": Out(1),
                "done": Out(1),
            }
        )
        # The step within a pass, in unary: bit k is set from step k + 1 on.
        self._step = Signal(self._steps - 1)
        self._chi_on = Signal()
        self._theta_on = Signal()
        self._constant = Signal(LANE_BITS)
        self._closes = Signal()  # this step has the padding's last bit
        self._spills: list[Signal] = []

    def elaborate(self, platform: object) -> Module:
        m = Module()
        w = self._width
        self._sequence(m)
        lanes = [Signal(LANE_BITS, name=f"lane{i}", reset_less=True) for i in range(LANES)]
        m.d.comb += self.head.eq(lanes[0])

        moved = {DESTINATIONS[i]: self._rho(m, lanes[i], ROTATIONS[i]) for i in range(LANES)}
        ring = [*(lane[:w] for lane in lanes[1:]), lanes[0][:w] ^ self.feed ^ self._closes << w - 1]
        mixed = [Signal(w, name=f"mixed{i}") for i in range(LANES)]
        for i in range(LANES):
            b0, b1, b2 = (moved[i - i % 5 + (i + k) % 5] for k in range(3))
            chi = b0 ^ ~b1 & b2
            m.d.comb += mixed[i].eq(Mux(self._chi_on, chi if i else chi ^ self._constant, ring[i]))

        effects, wrapped = self._theta(m, mixed)
        with m.If(self.busy):
            for i, lane in enumerate(lanes):
                m.d.sync += lane.eq(Cat(lane[w:], mixed[i] ^ effects[i % 5]) ^ wrapped[i % 5])
        with m.If(self.clear):
            m.d.sync += [register.eq(0) for register in (*lanes, *self._spills)]
        return m

    def _reached(self, step: int) -> Value:
        return Cat(C(1, 1), self._step, C(0, 1))[step]

    def _sequence(self, m: Module) -> None:
        current, following = Signal(range(PASSES)), Signal(range(PASSES + 1), init=1)
        padding = Signal()
        m.d.sync += self.done.eq(0)
        with m.If(self.advance):
            m.d.sync += [self.busy.eq(1), padding.eq(self.pads)]
        if self._steps == 1:
            closes_next = Mux(
                self.busy,
                padding & (following == self.last_lane),
                self.pads & (current == self.last_lane),
            )
        else:
            nears_end = self._reached(self._steps - 2) & ~self._reached(self._steps - 1)
            closes_next = self.busy & nears_end & padding & (current == self.last_lane)
        m.d.sync += self._closes.eq(closes_next)
        with m.If(self.busy):
            m.d.sync += [
                self._step.eq(Cat(C(1, 1), self._step)),
                self._constant.eq(self._constant.shift_right(self._width)),
            ]
            with m.If(self._reached(self._steps - 1)):
                m.d.sync += [
                    self._step.eq(0),
                    current.eq(following),
                    following.eq(following + 1),
                    self.busy.eq(padding | (current >= self.last_lane)),
                    self._chi_on.eq(self._theta_on),
                ]
                # Each case prepares the pass that follows.
                with m.Switch(current):
                    for index, constant in enumerate(ROUND_CONSTANTS, start=LANES - 1):
                        with m.Case(index):
                            m.d.sync += self._constant.eq(constant)
                with m.Switch(current):
                    with m.Case(LANES - 2):
                        m.d.sync += self._theta_on.eq(1)
                    with m.Case(PASSES - 2):
                        m.d.sync += self._theta_on.eq(0)
                    with m.Case(PASSES - 1):
                        m.d.sync += [current.eq(0), self.busy.eq(0), self.done.eq(1)]
                        m.d.sync += following.eq(1)

    def _rho(self, m: Module, lane: Signal, offset: int) -> Value:
        """This step's bits of the lane turned left by `offset`.

        The first `offset` bits of a pass come from the top of the lane. The later ones have left
        its bottom by then, so flip-flops keep them: far cheaper than a way to load the lane turned.
        """
        w = self._width
        if w == LANE_BITS:
            return lane.rotate_left(offset)
        spill = Signal(offset, name=f"{lane.name}_spill", reset_less=True)
        self._spills.append(spill)
        history = Cat(spill, lane)
        with m.If(self.busy):
            m.d.sync += spill.eq(history[w:])
        early, late = lane.rotate_left(offset)[:w], history[:w]
        step, split = divmod(offset, w)
        bits = Signal(w, name=f"{lane.name}_rho")
        m.d.comb += bits.eq(
            Cat(
                Mux(self._reached(step + 1), late[:split], early[:split]),
                Mux(self._reached(step), late[split:], early[split:]),
            )
        )
        return bits

    def _theta(self, m: Module, mixed: list[Signal]) -> tuple[list[Value], list[Value]]:
        """What each column gets in this step, and what bit 0 of its lanes gets late.

        Slice 0 needs the parity of slice 63, which is known only in the last step.
        """
        last = self._reached(self._steps - 1)
        parities = [Signal(self._width, name=f"parity{x}") for x in range(5)]
        carries = [Signal(name=f"carry{x}") for x in range(5)]
        for x in range(5):
            m.d.comb += parities[x].eq(Mux(self._theta_on, xor_all(mixed[x::5]), 0))
            m.d.sync += carries[x].eq(parities[x][-1] & self.busy & ~last)
        effects = [
            parities[x - 1] ^ Cat(carries[(x + 1) % 5], parities[(x + 1) % 5][:-1])
            for x in range(5)
        ]
        return effects, [parities[(x + 1) % 5][-1] & last for x in range(5)]
