"""AXI4-Lite's rules, with masters whose five channels each stall at random."""

from random import Random

import pytest
from amaranth.sim import Simulator

from litegf.gateware.fabric.adapters import wishbone
from litegf.gateware.fabric.adapters.axi_lite import OKAY, PREFIX, SLVERR, AxiLitePeripheral
from tests.probe import DELAY, SUBTRACT, Probe

CORE = Probe()
WINDOW = wishbone.window_offset(CORE.window)


def played(writes, reads, *, stall=0.0, seed=1, reads_after=0):
    """The responses, in order of arrival. A write is an address, data and strobes."""
    slave, rng, responses = AxiLitePeripheral(CORE), Random(seed), []
    sent = dict.fromkeys(("aw", "w", "ar"), 0)

    def port(name):
        return getattr(slave, PREFIX + name)

    def count(channel):
        return sum(kind == channel for kind, _ in responses)

    def sender(channel, fields, payloads):
        async def bench(ctx):
            while channel == "ar" and count("b") < reads_after:
                await ctx.tick()
            for payload in payloads:
                while rng.random() < stall:
                    await ctx.tick()
                for field, value in zip(("valid", *fields), (1, *payload), strict=True):
                    ctx.set(port(channel + field), value)
                await ctx.tick().until(port(f"{channel}ready"))
                sent[channel] += 1
                for field in fields:
                    ctx.set(port(channel + field), rng.getrandbits(len(port(channel + field))))
                ctx.set(port(f"{channel}valid"), 0)

        return bench

    def receiver(channel, field, asked_on, total):
        async def bench(ctx):
            offered = None
            for _ in range(200 * (len(writes) + len(reads))):
                if count(channel) == total:
                    return
                ready, asked = rng.random() >= stall, min(sent[each] for each in asked_on)
                ctx.set(port(f"{channel}ready"), ready)
                *_, valid, value = await ctx.tick().sample(port(f"{channel}valid"), port(field))
                assert offered is None or (valid and value == offered)
                assert not valid or count(channel) < asked
                offered = value if valid and not ready else None
                if valid and ready:
                    responses.append((channel, value))
            raise AssertionError(f"{channel} is silent")

        return bench

    simulator = Simulator(slave)
    simulator.add_clock(1e-8)
    simulator.add_testbench(sender("aw", ["addr"], [write[:1] for write in writes]))
    simulator.add_testbench(sender("w", ["data", "strb"], [write[1:] for write in writes]))
    simulator.add_testbench(sender("ar", ["addr"], [[address] for address in reads]))
    simulator.add_testbench(receiver("b", "bresp", ("aw", "w"), len(writes)))
    simulator.add_testbench(receiver("r", "rdata", ("ar",), len(reads)))
    simulator.run()
    return responses


def of(channel, responses):
    return [value for kind, value in responses if kind == channel]


def issue(operation, a, strobes=0xF):
    return wishbone.OPERATIONS + 4 * operation.code, a, strobes


@pytest.mark.parametrize("stall", [0, 0.3, 0.8])
def test_bytes_reach_the_window_while_other_words_are_read(stall):
    rng, memory = Random(stall), bytearray(32)
    writes = [(WINDOW + 4 * rng.randrange(8), rng.getrandbits(32), n % 16) for n in range(40)]
    for address, word, strobes in writes:
        for i in range(4):
            if strobes >> i & 1:
                memory[address - WINDOW + i] = word >> 8 * i & 0xFF
    writes += [(WINDOW + 64 + 4 * i, rng.getrandbits(32), 0xF) for i in range(16)]
    reads = [WINDOW + 4 * i for i in range(8)] * 2
    responses = played(writes, reads, stall=stall, reads_after=40)
    assert of("b", responses) == [OKAY] * len(writes)
    assert b"".join(word.to_bytes(4, "little") for word in of("r", responses)) == 2 * memory


def test_a_read_waits_for_a_slow_operation():
    writes = [(wishbone.OPERAND_B, 42, 0xF), issue(DELAY, 30)]
    assert of("r", played(writes, [wishbone.RESULT], stall=0.3, reads_after=2)) == [42]


def test_part_of_a_register_is_refused_and_no_byte_is_no_write():
    writes = [(wishbone.OPERAND_B, 2, 0xF), (wishbone.OPERAND_B, 3, 0x1), issue(SUBTRACT, 7)]
    writes += [issue(SUBTRACT, 9, 0x7), issue(SUBTRACT, 9, 0)]
    responses = played(writes, [wishbone.RESULT], reads_after=len(writes))
    assert of("b", responses) == [OKAY, SLVERR, OKAY, SLVERR, OKAY] and of("r", responses) == [5]


def test_reads_and_writes_take_turns():
    responses = played([(WINDOW, 1, 0xF)] * 6, [WINDOW] * 6)
    assert "".join(kind for kind, _ in responses) == "br" * 6
