"""The six instructions against the poster's formulas, on Python's integers."""

import itertools
import random

import pytest
from amaranth.sim import Simulator

from litegf.gateware.fabric.port import Status
from litegf.gateware.mpint import Mpint
from litegf.gateware.mpint import operations as ops
from litegf.gateware.mpint.instructions import Function, InstructionUnit
from litegf.host.testbench import Testbench

SIX = ("maddlu", "maddhu", "cadd", "maddrlu", "maddrhu", "sraiadd")


def formula(name, a, b, c, word, limb):
    """c is rs3, or the immediate of sraiadd."""
    if name == "sraiadd":
        return (a + (b - (b >> word - 1 << word) >> c)) % 2**word
    return {
        "maddlu": a * b + c,
        "maddhu": a * b + c >> word,
        "cadd": (a + b >> word) + c,
        "maddrlu": a * b % 2**limb + c,
        "maddrhu": (a * b >> limb) + c,
    }[name] % 2**word


def operand(rng, word, limb):
    edges = (0, 1, 2**limb - 1, 2**limb, 2 ** (word - 1), 2**word - 1)
    return rng.choice(edges) if rng.random() < 0.4 else rng.getrandbits(word)


@pytest.mark.parametrize(
    ("word", "limb", "dsp"), [(64, 57, True), (64, 57, False), (20, 13, True), (20, 13, False)]
)
def test_unit_at_other_widths(word, limb, dsp):
    unit, rng = InstructionUnit(word=word, limb=limb, dsp=dsp), random.Random(word)
    ones = 2**word - 1
    triples = [*itertools.product((0, ones), repeat=3)]
    triples += [[operand(rng, word, limb) for _ in "abc"] for _ in range(20 if dsp else 4)]

    async def execute(ctx, function, index, a, b, keep=0):
        payload = {"function": function, "index": index, "keep": keep, "a": a, "b": b}
        ctx.set(unit.instruction.payload, {**payload, "answer": 1})
        ctx.set(unit.instruction.valid, 1)
        await ctx.tick().until(unit.instruction.ready)
        ctx.set(unit.instruction.valid, 0)
        (result,) = await ctx.tick().sample(unit.result.payload).until(unit.result.valid)
        return result

    async def bench(ctx):
        for count, (a, b, c) in enumerate(triples):
            index = count % ops.ACCUMULATORS
            await execute(ctx, Function.EXCHANGE, index, 0, c, keep=1)
            for name in SIX[:5]:
                result = await execute(ctx, Function[name.upper()], index, a, b)
                assert result == formula(name, a, b, c, word, limb), (name, a, b, c)
            result = await execute(ctx, Function.SRAIADD, count % word, a, b)
            assert result == formula("sraiadd", a, b, count % word, word, limb)

    simulator = Simulator(unit)
    simulator.add_clock(1e-8)
    simulator.add_testbench(bench)
    simulator.run()


@pytest.mark.parametrize("core", [Mpint(), Mpint(limb=29, dsp=False)], ids=["dsp", "no-dsp"])
@pytest.mark.parametrize("stall", [0, 0.3])
def test_random_streams_at_the_port(core, stall):
    rng = random.Random(5)
    held = [rng.getrandbits(32) for _ in range(ops.ACCUMULATORS)]
    setup = [(ops.EXCHANGE, index, value) for index, value in enumerate(held)]
    requests, expected = [], []
    for _ in range(20_000):
        operation = rng.choice(ops.INSTRUCTIONS)
        index = rng.randrange(rng.choice((min(operation.count, 2), operation.count)))
        name = operation.name.removesuffix("_into")
        a, b = operand(rng, 32, core.limb), operand(rng, 32, core.limb)
        if operation is ops.EXCHANGE:
            a %= ops.ACCUMULATORS
            result, held[a] = held[a], b
        elif operation is ops.TURN:
            result, held = held[0], [*held[1:], b]
        else:
            third = index if operation is ops.SRAIADD else held[index]
            result = formula(name, a, b, third, 32, core.limb)
            if not operation.returns:
                held[index], result = result, 0
        requests.append((operation.code + index, a, b))
        expected.append(result)
    with Testbench(core) as bench:
        bench.run(setup)
        assert bench.run(requests, stall=stall) == expected
        assert not bench.errors()


def test_accumulating_instructions_stream_one_a_cycle():
    with Testbench(Mpint()) as bench:
        bench.run([(ops.TURN, 0, 0)] * ops.ACCUMULATORS)
        bench.tick(10)
        row = [(ops.MADDRLU_INTO.code + index, 1, 1) for index in range(8)] + [(ops.TURN, 0, 0)]
        start = bench.cycles
        assert bench.run(row * 20)[8::9] == [*range(1, 8)] + [8] * 13
        assert bench.cycles - start == 181


@pytest.mark.parametrize("index", [32, 1 << 31])
def test_exchange_refuses_a_missing_accumulator(index):
    with Testbench(Mpint()) as bench:
        bench.issue(ops.EXCHANGE, 0, 7)
        assert bench.issue(ops.EXCHANGE, index, 9) == 0
        assert bench.errors() == Status.ARGUMENT
        assert bench.issue(ops.EXCHANGE, 0, 0) == 7


@pytest.mark.parametrize("limb", [0, 32])
def test_limb_must_be_narrower_than_a_word(limb):
    with pytest.raises(ValueError, match="limb"):
        Mpint(limb=limb)
