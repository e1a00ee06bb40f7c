"""AES as a pipeline that takes a block in every cycle, and never stops.

    block ─▶ add key 0 ─┬─▶ 2 rounds ─┬─▶ 2 rounds ─┐
                        └─────────────┴─────────────┴─▶ by the key's size ─▶ 10 rounds ─▶ encrypted

The ten rounds of every key have S-boxes of LUTs, and take two cycles each. The four that only
longer keys need have theirs in block RAM, and take three. Each round keeps its own key. The keys
form one shift register, a byte wide, which goes round the same detours the other way.
"""

from collections.abc import Sequence
from itertools import accumulate

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.aesgcm.fips197 import mix, shift_rows, substitute, substitute_in_block_ram
from litegf.gateware.aesgcm.packets import BLOCK_BITS, BLOCK_WORDS, KEY_SIZES
from litegf.gateware.aesgcm.schedule import Expansion
from litegf.gateware.aesgcm.unrolled.lanes import flushed
from litegf.gateware.aesgcm.words import joined
from litegf.gateware.expressions import delayed, local_register
from litegf.gateware.fabric.port import WORD_BITS

SIZE = range(len(KEY_SIZES))  # a key's place in KEY_SIZES
_COMMON_ROUNDS, _DETOUR_ROUNDS = 10, 2
_COMMON_CYCLES, _DETOUR_CYCLES = 2 + 2 * _COMMON_ROUNDS, 3 * _DETOUR_ROUNDS
LATENCIES = tuple(_COMMON_CYCLES + size * _DETOUR_CYCLES for size in SIZE)

# How the round keys come: a byte in each cycle with `shifts`.
_KEY_PORTS = {"wipes": In(1), "shifts": In(1), "byte": In(8)}


def by_size(size: Value, choices: Sequence[Value | int]) -> Value:
    shortest, middle, longest = choices
    return Mux(size[1], longest, Mux(size[0], middle, shortest))


def beside_the_rounds(m: Module, flag: Value, size: Value, *, early: int = 0) -> Value:
    """`flag`, delayed as a block is, or by `early` cycles less."""
    taps = accumulate(SIZE[1:], lambda tap, _: delayed(m, tap, _DETOUR_CYCLES), initial=flag)
    return delayed(m, by_size(size, list(taps)), _COMMON_CYCLES - early)


class KeyBytes(Expansion):
    """Gives each byte of the round keys once, in the cycle after `made`."""

    def __init__(self) -> None:
        super().__init__(BLOCK_WORDS, {"made": Out(1), "key_byte": Out(8)})

    def _keep(self, m: Module, window: Value, row: Value, moves: Value) -> None:
        m.d.sync += [self.made.eq(moves), self.key_byte.eq(window[:8])]


def _round_key(m: Module, unit: wiring.Component, byte: Value) -> Signal:
    """`byte` is a cycle behind the unit's `shifts`."""
    key = Signal(BLOCK_BITS, reset_less=True)
    with m.If(local_register(m, unit.shifts)):
        m.d.sync += key.eq(Cat(byte, key))
    with m.If(local_register(m, unit.wipes)):
        m.d.sync += key.eq(0)
    return key


class _Round(wiring.Component):
    def __init__(self, *, block_ram: bool, final: bool) -> None:
        self._block_ram, self._final = block_ram, final
        ports = {"state": In(BLOCK_BITS), "result": Out(BLOCK_BITS), "oldest_byte": Out(8)}
        super().__init__(_KEY_PORTS | ports)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        key = _round_key(m, self, self.byte)
        columns = [self.state.word_select(i, WORD_BITS) for i in reversed(range(BLOCK_WORDS))]
        if self._block_ram:
            columns = [flushed(m, each) for each in substitute_in_block_ram(m, columns)]
        else:
            columns = substitute(m, columns, reset_less=True)
        columns = shift_rows(m, columns)
        if not self._final:
            columns = [mix(m, column) for column in columns]
        m.d.comb += [
            self.result.eq(flushed(m, joined(columns) ^ key)),
            self.oldest_byte.eq(key[-8:]),
        ]
        return m


class Rounds(wiring.Component):
    """`encrypted` follows `block` by one of LATENCIES."""

    def __init__(self) -> None:
        ports = {"size": In(SIZE), "block": In(BLOCK_BITS), "encrypted": Out(BLOCK_BITS)}
        super().__init__(_KEY_PORTS | ports)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        size, first_byte = local_register(m, self.size), Signal(8)
        key = _round_key(m, self, first_byte)
        states, entries, exits = [flushed(m, self.block ^ key)], [], []
        for detour in SIZE[1:]:
            state, entry, oldest = self._chain(m, f"detour{detour}", states[-1], common=False)
            states.append(state)
            entries.append(entry)
            exits.append(oldest)
        state = flushed(m, by_size(size, states))
        state, entry, oldest = self._chain(m, "round", state, common=True)
        m.d.comb += [
            self.encrypted.eq(state),
            entry.eq(self.byte),
            entries[1].eq(oldest),
            entries[0].eq(Mux(size[1], exits[1], oldest)),
            first_byte.eq(Mux(size.any(), exits[0], oldest)),
        ]
        return m

    def _chain(
        self, m: Module, name: str, state: Value, *, common: bool
    ) -> tuple[Value, Value, Value]:
        """Returns the state after these rounds, where key bytes enter, and where they leave."""
        count, units = _COMMON_ROUNDS if common else _DETOUR_ROUNDS, list[_Round]()
        for number in range(1, count + 1):
            unit = _Round(block_ram=not common, final=number == _COMMON_ROUNDS)
            m.submodules[f"{name}_{number}"] = unit
            m.d.comb += [unit.state.eq(state), unit.wipes.eq(self.wipes)]
            m.d.comb += unit.shifts.eq(self.shifts)
            if units:
                m.d.comb += units[-1].byte.eq(unit.oldest_byte)
            units.append(unit)
            state = unit.result
        return state, units[-1].byte, units[0].oldest_byte
