"""The port through the real CPU."""

import itertools

import pytest

from litegf.gateware import polynomial
from litegf.gateware.catalogue.fields import STANDARD_FIELDS
from litegf.gateware.fabric.port import Status
from litegf.host import gf2x
from litegf.host.transport.shell import CommandError

SLOW = ("bench", "csidh", "hqc", "radix")
WORD = 1 << 32


def results(reply):
    return {name: value for name, value in reply.items() if "cycles" not in name}


@pytest.fixture(scope="module")
def examples(soc):
    """The short examples in the commands' help, with their undisturbed results."""
    names = soc.command_names()
    lines = [
        line for name in names if name not in SLOW for line in soc.command(f"help {name}").lines
    ]
    commands = [line.removeprefix("example: ") for line in lines if line.startswith("example: ")]
    replies = {command: soc.command(command) for command in commands}
    assert len(replies) >= len(soc.command("info")["cores"].split())
    return {
        c: results(reply) for c, reply in replies.items() if int(reply.get("cycles", 0)) < 50_000
    }


def test_instructions_are_right_at_every_alignment_with_and_without_interrupts(soc):
    quiet = soc.command("port stress")
    soc.command("port interrupts")
    try:
        interrupted = soc.command("port stress")
    finally:
        interrupts = int(soc.command("port quiet")["interrupts"])
    assert interrupts > 100
    assert int(quiet["checked"]) >= 384
    assert quiet == interrupted == {"checked": quiet["checked"], "wrong": "0"}


def simd_chain(k, links):
    def product(a, b):
        return polynomial.remainder(gf2x.multiply(a, b), 0x11B)

    powers = list(itertools.accumulate([3] * 254, product, initial=1))
    inverses = {0: 0} | {power: powers[-i] for i, power in enumerate(powers)}
    x, accumulator = 1, 0
    for _ in range(links):
        accumulator ^= gf2x.multiply(x, k) % WORD
        x += sum(inverses[accumulator >> lane & 255] << lane for lane in range(0, 32, 8))
        x %= WORD
    return x


def gf2m_chain(k, links):
    x, element = 1, k
    for _ in range(links):
        element = polynomial.remainder(gf2x.multiply(element, k), STANDARD_FIELDS[113].modulus)
        x = (x + element) % WORD
    return x


def mpint_chain(k, links):
    x, accumulator, element, p = 1, 0, k, 2**61 - 1
    for _ in range(links):
        accumulator = (accumulator + x * k) % WORD
        element = element * k * pow(2, -64, p) % p
        x = (x + (x * k + accumulator) // WORD + element) % WORD
    return x


def test_arithmetic_is_right_after_stores_misses_and_mispredictions_under_interrupts(soc):
    rounds, k = 16, 0x9E3779B1
    links = 8 * 7 * rounds  # at each alignment, in each of seven surroundings
    chains = {"simd": simd_chain, "gf2m": gf2m_chain, "mpint": mpint_chain}
    expected = {core: f"{links} {chain(k, links)} 0" for core, chain in chains.items()}
    assert soc.command(f"port chains {rounds} {k:x}") == expected
    soc.command("port interrupts")
    try:
        assert soc.command(f"port chains {rounds} {k:x}") == expected
    finally:
        counts = soc.command("port quiet")
    assert counts["wrong_identities"] == "0"
    for core, side in itertools.product(chains, ("before", "after")):
        assert int(counts[f"{side}_{core}"]) >= 10, counts


@pytest.mark.long
@pytest.mark.parametrize(
    ("cause", "words"),
    [
        ("disabled", "illegal instruction (mcause 2)"),
        ("load", "misaligned address (mcause 4)"),
        ("store", "misaligned address (mcause 6)"),
        ("jump", "misaligned address (mcause 0)"),
        ("ecall", "(mcause b)"),
    ],
)
def test_a_trap_among_busy_cores_gives_its_cause_and_place_and_they_work_on(
    soc, examples, cause, words
):
    with pytest.raises(CommandError, match=r"^trap: ") as failure:
        soc.command(f"port trap {cause}")
    assert f"{words} at {soc.command('port trap_address')['address']}," in str(failure.value)
    for line, expected in examples.items():
        if line.split()[0] in ("gf", "gf2m", "fp"):
            assert results(soc.command(line)) == expected


@pytest.mark.long
def test_either_adapter_gives_the_same_answers_while_interrupts_arrive(either_soc, examples):
    either_soc.command("port interrupts")
    try:
        assert {line: results(either_soc.command(line)) for line in examples} == examples
    finally:
        assert int(either_soc.command("port quiet")["interrupts"]) > 100


def test_undefined_operations_and_registers_answer_and_raise_a_flag(either_soc):
    reply = either_soc.command("port undefined")
    assert reply.pop("unassigned", "0") == "0"
    cores = either_soc.command("info")["cores"].split()
    assert reply == dict.fromkeys(cores, str(Status.UNDEFINED.value))


@pytest.mark.long
def test_selftest_passes_every_core(either_soc):
    reply = either_soc.command("selftest")
    assert set(reply.values()) == {"ok"}
    tested = {{"sha3": "keccak"}.get(name, name) for name in reply}
    assert tested >= set(either_soc.command("info")["cores"].split())
