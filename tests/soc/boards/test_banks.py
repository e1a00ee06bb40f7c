"""The CPU's memories in banks."""

import random

import pytest
from litex.soc.interconnect import wishbone
from migen import Module, run_simulation

from litegf.soc.boards import banks as banks_module
from litegf.soc.boards.banks import BankedRam, banks


def test_banks_are_aligned_powers_of_two_and_waste_less_than_a_block_ram():
    assert [len(span) // 256 for span in banks("ram", 96 * 1024).values()] == [64, 32]
    for kib in range(16, 4097):
        spans = list(banks("ram", kib * 1024).values())
        assert [span.start for span in spans] == [0, *(span.stop for span in spans[:-1])]
        assert all(len(span).bit_count() == 1 and span.start % len(span) == 0 for span in spans)
        assert 0 <= spans[-1].stop // 256 - kib < 4


@pytest.mark.parametrize("words", [12, 30, 40])
def test_they_answer_as_litexs_memory_does_in_every_cycle(words, monkeypatch):
    monkeypatch.setattr(banks_module, "_SHALLOWEST", 2)
    monkeypatch.setattr(banks_module, "_DEEPEST", 16)
    ours, theirs = BankedRam(banks("ram", 4 * words), []), wishbone.SRAM(4 * words, name="plain")
    both, rng, answers = Module(), random.Random(words), []
    both.submodules += ours, theirs

    def drive():
        for _ in range(300):
            request = {
                "adr": 0x1000_0000 + rng.randrange(words),
                "dat_w": rng.getrandbits(32),
                "sel": rng.getrandbits(4),
                "we": rng.getrandbits(1),
                "cyc": rng.random() < 0.9,
                "stb": rng.random() < 0.9,
            }
            for bus in (ours.bus, theirs.bus):
                for name, value in request.items():
                    yield getattr(bus, name).eq(value)
            yield
            answers.append((yield ours.bus.dat_r))
            assert answers[-1] == (yield theirs.bus.dat_r)
            assert (yield ours.bus.ack) == (yield theirs.bus.ack)

    run_simulation(both, drive())
    assert len(set(answers)) > 50


def test_late_writes_take_no_more_cycles_and_the_next_read_finds_them():
    ram, rng = BankedRam({"ram": range(12)}, [], writes_late=True), random.Random(1)
    bus, model = ram.bus, bytearray(4 * 12)

    def access(word, data=None, sel=15):
        request = {"adr": 0x1000_0000 + word, "we": data is not None, "dat_w": data or 0}
        for name, value in (request | {"sel": sel, "cyc": 1, "stb": 1}).items():
            yield getattr(bus, name).eq(value)
        for acknowledged in (0, 1):
            yield
            assert (yield bus.ack) == acknowledged
        yield bus.cyc.eq(0)
        return (yield bus.dat_r)

    def drive():
        for _ in range(200):
            word, data, sel = rng.randrange(12), rng.randbytes(4), rng.getrandbits(4)
            yield from access(word, int.from_bytes(data, "little"), sel)
            for lane in range(4):
                model[4 * word + lane] = data[lane] if sel >> lane & 1 else model[4 * word + lane]
            yield from [None] * rng.randrange(2)
            word = rng.choice([word, rng.randrange(12)])
            assert (yield from access(word)).to_bytes(4, "little") == model[4 * word :][:4]

    run_simulation(ram, drive())
