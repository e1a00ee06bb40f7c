"""Each bit of polymul's result is that of the schoolbook formula, for every operand."""

import pytest

from litegf.gateware.polymul import Memory, Mode, Polymul, geometry, sequencer
from litegf.gateware.polymul import operations as polymul
from litegf.gateware.polymul.walker import Walker
from tests.proofs.marks import long
from tests.proofs.schoolbook import pieces, product, remainder
from tests.proofs.symbolic import CoreCircuit, variables, xor


def polymul_is_right(core, jobs):
    """The memories hold unknowns throughout, above the length too."""
    circuit, width = CoreCircuit(core), core.external_bits
    size = 8 * core.offset(Memory.B)
    a, b, c = variables(size, size, 2 * size)
    for p, mode in jobs:
        for address, word in enumerate(pieces(a + b + c, width)):
            circuit.tick(window__addr=address, window__w_data=word, window__w_en=-1)
        circuit.set(window__w_en=0)
        circuit.ask(polymul.LENGTH, p)
        circuit.ask(polymul.MULTIPLY, mode)
        circuit.wait()

        expected = product(a[:p], b[:p])
        if Mode.CYCLIC in mode:
            expected = remainder(expected, 1 << p | 1)
        if Mode.ACCUMULATE in mode:
            expected = list(map(xor, expected, c))
        result = []
        while len(result) < len(expected):
            circuit.tick(window__addr=(2 * size + len(result)) // width, window__r_en=1)
            for _ in range(core.window.latency - 1):
                circuit.tick(window__r_en=0)
            result += circuit.get("window__r_data")
        if result[: len(expected)] != expected:
            return False
    return True


MODES = [Mode(number) for number in range(4)]
ALL_STEPS = Mode.CYCLIC | Mode.ACCUMULATE
TINY = Polymul(max_bits=64, levels="p", digit_bits=8)
NESTED = Polymul(max_bits=128, levels="ss", digit_bits=8)


def in_turn(lengths):
    return [(p, MODES[i % len(MODES)]) for i, p in enumerate(lengths)]


@pytest.fixture
def early_splits(monkeypatch):
    """Serial levels begin at a few words, so that they nest at lengths that a proof can reach."""
    for module in (geometry, sequencer):
        monkeypatch.setattr(module, "SPLIT_WORDS", 4)


@pytest.mark.parametrize(
    ("core", "jobs"),
    [
        pytest.param(TINY, [(p, mode) for p in (1, 37, 64) for mode in MODES], id="some"),
        long(TINY, in_turn(range(1, 65)), id="every-length"),
        long(
            Polymul(max_bits=256, levels="s", digit_bits=8),
            [(241, Mode.FULL), (241, ALL_STEPS)],
            id="a-serial-level",
        ),
    ],
)
def test_polymul(core, jobs):
    assert polymul_is_right(core, jobs)


@pytest.mark.parametrize(
    ("core", "jobs"),
    [
        pytest.param(NESTED, [(69, ALL_STEPS)], id="ss"),
        long(NESTED, in_turn([32, 33, 48, 49, 64, 65, 97, 128]), id="ss-at-each-depth"),
        long(Polymul(max_bits=256, levels="sss", digit_bits=8), [(131, ALL_STEPS)], id="sss"),
        long(Polymul(max_bits=256, levels="ssp", digit_bits=8), in_turn([143, 131]), id="ssp"),
        long(Polymul(max_bits=256, levels="spp", digit_bits=8), [(131, ALL_STEPS)], id="spp"),
    ],
)
def test_nested_levels(early_splits, core, jobs):
    assert core._geometry.depth(max(p for p, _ in jobs)) == core.levels.count("s")
    assert polymul_is_right(core, jobs)


@pytest.mark.long
def test_a_walker_that_keeps_the_bits_above_its_length(plant):
    plant(Walker.elaborate, "op.trim.eq(at_top)", "op.trim.eq(0)")
    assert not polymul_is_right(TINY, [(37, Mode.FULL)])


@pytest.mark.long
def test_a_sequencer_that_forgets_the_outer_level(early_splits, plant):
    plant(sequencer.Sequencer.elaborate, "Const(_LOW, _BRANCH_BITS), stack)", "Const(_LOW, 2))")
    assert polymul_is_right(NESTED, [(64, Mode.FULL)])
    assert not polymul_is_right(NESTED, [(69, Mode.FULL)])
