"""The rounds and the hash, which the packets of `sink` and the messages of `wide_sink` share.

They take turns. A packet waits until the wide message that has begun is through, and no other
begins until the packet has ended. So a key never changes under a message.
"""

from amaranth import Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.aesgcm.datapath import Datapath
from litegf.gateware.aesgcm.packets import WIDE_SINK, WIDE_SOURCE
from litegf.gateware.aesgcm.unrolled.narrow import NarrowGhash, NarrowKeystream
from litegf.gateware.aesgcm.unrolled.rounds import KeyBytes, Rounds
from litegf.gateware.aesgcm.unrolled.tables import TableGhash
from litegf.gateware.aesgcm.unrolled.wide import Wide
from litegf.gateware.expressions import delayed


class UnrolledDatapath(Datapath):
    def __init__(self, hold: int) -> None:
        self._rounds, self._tables, self._wide = Rounds(), TableGhash(), Wide(hold)
        self._packets_turn = Signal(init=1, name="packets_turn")
        super().__init__(
            hold,
            KeyBytes(),
            NarrowKeystream(),
            NarrowGhash(),
            wide_sink=In(WIDE_SINK.signature),
            wide_source=Out(WIDE_SOURCE.signature),
        )

    def elaborate(self, platform: object) -> Module:
        m = super().elaborate(platform)
        rounds, tables, wide = self._rounds, self._tables, self._wide
        cipher, ghash, cleared = self._cipher, self._ghash, delayed(m, self.clear)
        has_hash_key = self._doing.keeps_hash_key & self._sequencer.index.all()
        m.submodules.rounds = rounds
        m.submodules.tables = ResetInserter(self._forgets_key | has_hash_key)(tables)
        m.submodules.wide = ResetInserter(cleared)(wide)
        wiring.connect(m, wiring.flipped(self.wide_sink), wide.sink)
        wiring.connect(m, wide.source, wiring.flipped(self.wide_source))
        m.d.comb += [
            rounds.block.eq(Mux(cipher.issues, cipher.counter, wide.counter)),
            tables.key.eq(ghash.key),
            tables.put.eq(ghash.puts | wide.puts),
            tables.block.eq(ghash.block ^ wide.block),
            tables.restart.eq(ghash.restarts | wide.restarts),
            *(unit.encrypted.eq(rounds.encrypted) for unit in (cipher, wide)),
            *(unit.sum.eq(tables.sum) for unit in (ghash, wide)),
            wide.has_key.eq(self.has_key),
        ]
        self._take_turns(m, cleared)
        return m

    def _give_round_keys(self, m: Module) -> None:
        schedule, rounds = self._schedule, self._rounds
        m.d.comb += [
            rounds.wipes.eq(schedule.wiping),
            rounds.shifts.eq(schedule.made),
            rounds.byte.eq(schedule.key_byte),
            *(unit.size.eq(schedule.size) for unit in (rounds, self._cipher, self._wide)),
        ]

    def _prepares(self) -> Value:
        """The tables take longer to wipe than the round keys."""
        return self._forgets_key | self._tables.filling

    def _stands_still(self) -> Value:
        return self._prepares() | ~self._packets_turn

    def _take_turns(self, m: Module, cleared: Value) -> None:
        wide, turn = self._wide, self._packets_turn
        wanted = self.sink.valid | ~self._sequencer.idle
        with m.If(wanted):
            m.d.sync += wide.admits.eq(0)
        with m.If(~wide.admits & wide.drained):
            m.d.sync += turn.eq(1)
        with m.If(turn & ~wanted & ~self._prepares() & ~wide.wiping):
            m.d.sync += [turn.eq(0), wide.admits.eq(1)]
        with m.If(cleared):
            m.d.sync += [turn.eq(1), wide.admits.eq(0)]
