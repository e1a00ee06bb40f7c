"""Carries out the sequencer's steps: one word's way between the cipher, the hash and the output."""

from abc import abstractmethod

from amaranth import Cat, Const, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.aesgcm.cipher import Cipher, Keystream
from litegf.gateware.aesgcm.ghash import FoldedGhash, Ghash
from litegf.gateware.aesgcm.packets import BLOCK_WORDS, SOURCE, WORD_BYTES, Command, Verdict
from litegf.gateware.aesgcm.schedule import Expansion, Schedule
from litegf.gateware.aesgcm.sequencer import Plan, Sequencer
from litegf.gateware.aesgcm.words import joined, registers, shift, swap_bytes, word_of
from litegf.gateware.expressions import wire
from litegf.gateware.fabric.port import WORD_BITS

WORDS_IN = stream.Signature(data.StructLayout({"data": WORD_BITS, "last": 1, "by_port": 1}))
# `unproven` marks plaintext that must wait for its tag to be checked.
WORDS_OUT = stream.Signature(
    data.StructLayout({**SOURCE.fields, "last": 1, "by_port": 1, "unproven": 1})
)


class Datapath(wiring.Component):
    """`sink` must come from a register: the datapath sees a word for a cycle before it takes it."""

    def __init__(
        self,
        hold: int,
        schedule: Expansion,
        cipher: Keystream,
        ghash: wiring.Component,
        **ports: wiring.Member,
    ) -> None:
        self._sequencer, self._schedule = Sequencer(hold), schedule
        self._cipher, self._ghash = cipher, ghash
        self._doing = Signal(Plan, name="doing")  # the plan, in its step's second cycle alone
        # Each of these resets hundreds of flip-flops, so it follows its cause by a cycle.
        self._forgets_packet = Signal(name="forgets_packet")
        self._forgets_key = Signal(name="forgets_key")
        super().__init__(
            {
                "sink": In(WORDS_IN),
                "source": Out(WORDS_OUT),
                "clear": In(1),
                "has_key": Out(1),
                "idle": Out(1),
                **ports,
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sequencer, cipher, ghash, doing = self._sequencer, self._cipher, self._ghash, self._doing
        plan, sink = sequencer.plan, self.sink
        # A packet's end resets all that it touched, so nothing of it stays.
        ends, forgets_hash = doing.judges | self.clear, Signal()
        m.d.sync += [
            self._forgets_packet.eq(ends),
            forgets_hash.eq(ends | doing.restarts_hash),
            self._forgets_key.eq(doing.wipes_key | self.clear),
        ]
        m.submodules.sequencer = ResetInserter(ends)(sequencer)
        m.submodules.cipher = ResetInserter(self._forgets_packet)(cipher)
        m.submodules.ghash = ResetInserter(forgets_hash)(ghash)
        m.submodules.schedule = ResetInserter(self._forgets_key)(self._schedule)
        self._pace(m)

        def under(action: Value, word: Value) -> Value:
            """The bytes of `word` that count, if the step has this action."""
            lanes = Signal(WORD_BYTES)
            m.d.sync += lanes.eq(Mux(action, sequencer.lanes, 0))
            return word & Cat(Mux(lane, Const(0xFF), 0) for lane in reversed(lanes))

        incoming = wire(m, under(plan.takes, swap_bytes(sink.p.data)), "incoming")
        result = incoming ^ under(plan.keystream, cipher.word) ^ under(plan.digest, ghash.sum_word)
        result = wire(m, result, "result")
        m.d.comb += [
            sink.ready.eq(doing.takes),
            sequencer.word.eq(sink.p.data),
            sequencer.last.eq(sink.p.last),
            sequencer.word_by_port.eq(sink.p.by_port),
            self.idle.eq(sequencer.idle),
            cipher.load.eq(doing.counts),
            cipher.counter_word.eq(result | doing.one),
            cipher.wide.eq(sequencer.command == Command.CTR),
            cipher.run.eq(sequencer.runs_cipher),
            cipher.index.eq(sequencer.index),
            cipher.take.eq(doing.keystream),
            ghash.index.eq(sequencer.index),
            ghash.put.eq(doing.hashes),
            ghash.take.eq(doing.digest),
            ghash.word.eq(incoming ^ under(plan.encrypted, cipher.word) ^ self._closing_word(m)),
        ]
        self._keep_keys(m)
        self._compare(m, result)
        self._emit(m, result)
        return m

    @abstractmethod
    def _give_round_keys(self, m: Module) -> None: ...

    def _stands_still(self) -> Value:
        """While it wipes, after a reset too, so no verdict comes before an old key is gone."""
        return self._schedule.wiping | self._forgets_key

    def _pace(self, m: Module) -> None:
        sequencer, plan, source = self._sequencer, self._sequencer.plan, self.source
        hindrances = Cat(
            sequencer.stepping,
            sequencer.waits,
            plan.sees & ~self.sink.valid,
            plan.keystream & ~self._cipher.valid,
            (plan.hashes | plan.digest) & ~self._ghash.ready,
            plan.emits & source.valid & ~source.ready,
            self._stands_still(),
            self.clear,
        )
        m.d.sync += [sequencer.stepping.eq(1), self._doing.eq(plan)]
        with m.If(hindrances.any()):
            m.d.sync += [sequencer.stepping.eq(0), self._doing.as_value().eq(0)]

    def _closing_word(self, m: Module) -> Value:
        """What the hash takes after the text: both lengths in bits, and then the tag's mask."""
        sequencer, doing = self._sequencer, self._doing
        mask, word = registers("mask"), Signal(WORD_BITS, name="closing")
        with m.If(doing.keeps_mask | doing.masked):
            shift(m, mask, self._cipher.word)
        with m.If(self._forgets_packet):
            m.d.sync += [each.eq(0) for each in mask]
        sizes = (sequencer.size, sequencer.aad_size)
        lengths = Cat(Cat(Const(0, 3), size, Const(0, WORD_BITS - 3)) for size in sizes)
        m.d.sync += word.eq(Mux(sequencer.plan.masked, mask[0], word_of(lengths, sequencer.index)))
        with m.If(~sequencer.plan.masked & ~sequencer.plan.lengths):
            m.d.sync += word.eq(0)
        return word

    def _keep_keys(self, m: Module) -> None:
        sequencer, schedule, cipher, doing = (
            self._sequencer,
            self._schedule,
            self._cipher,
            self._doing,
        )
        hash_key = registers("hash_key")
        with m.If(doing.keeps_hash_key):
            shift(m, hash_key, cipher.word)
        with m.If(self._forgets_key):
            m.d.sync += [each.eq(0) for each in hash_key]
        with m.If(doing.wipes_key):
            # 16, 24 and 32 become 0, 1 and 2.
            m.d.sync += schedule.size.eq(Cat(self.sink.p.data[3], self.sink.p.data[5]))
        m.d.comb += [
            schedule.feed.eq(doing.feeds_key),
            schedule.byte.eq(self.sink.p.data.word_select(sequencer.index, 8)),
        ]
        self._give_round_keys(m)
        m.d.comb += [
            self._ghash.key.eq(joined(hash_key)),
            sequencer.has_key.eq(schedule.ready),
            self.has_key.eq(schedule.ready),
        ]

    def _compare(self, m: Module, result: Value) -> None:
        """Every word of a tag is compared, whatever the ones before it gave."""
        wrong = Signal(WORD_BYTES)
        with m.If(self._doing.compares):
            m.d.sync += wrong.eq(
                wrong | Cat(result.word_select(i, 8).any() for i in range(len(wrong)))
            )
        with m.If(self._forgets_packet):
            m.d.sync += wrong.eq(0)
        m.d.comb += self._sequencer.differs.eq(wrong.any())

    def _emit(self, m: Module, result: Value) -> None:
        sequencer, doing, source = self._sequencer, self._doing, self.source
        lanes, is_text = Signal(WORD_BYTES), doing.keystream
        m.d.sync += lanes.eq(sequencer.lanes)
        with m.If(source.ready):
            m.d.sync += source.valid.eq(0)
        with m.If(doing.emits):
            m.d.sync += [
                source.valid.eq(1),
                source.p.data.eq(swap_bytes(result) | Mux(doing.judges, sequencer.verdict, 0)),
                source.p.keep.eq(Mux(doing.judges, 0, lanes)),
                source.p.failed.eq(doing.judges & (sequencer.verdict != Verdict.DONE)),
                source.p.last.eq(doing.judges),
                source.p.by_port.eq(Mux(is_text, self.sink.p.by_port, sequencer.by_port)),
                source.p.unproven.eq(is_text & (sequencer.command == Command.OPEN)),
            ]
        with m.If(self.clear):
            m.d.sync += [source.valid.eq(0), source.p.eq(0)]


class LoopedDatapath(Datapath):
    """With one round, or a quarter of one, which each block passes again and again."""

    def __init__(self, *, folded: bool, tower: bool, hold: int) -> None:
        columns = 1 if folded else BLOCK_WORDS
        ghash = FoldedGhash() if folded else Ghash()
        super().__init__(hold, Schedule(columns), Cipher(columns, tower=tower), ghash)

    def _give_round_keys(self, m: Module) -> None:
        schedule, cipher = self._schedule, self._cipher
        m.d.comb += [
            schedule.address.eq(cipher.key_address),
            cipher.key.eq(schedule.key),
            cipher.rounds.eq(schedule.rounds),
        ]
