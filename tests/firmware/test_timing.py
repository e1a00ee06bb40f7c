"""The one way in which the shell counts cycles."""

import re

import pytest

from litegf.gateware.catalogue.fields import STANDARD_FIELDS
from litegf.soc.firmware import SOURCES

BLOCK = "5a" * 16
SHORT = [
    "gf mul 11b 57 83",
    "gf2m sqr 233,74,0 3",
    "modmul mul 3 5",
    "fp add 65 40 40",
    "poly mul 13 1b2d 0f35",
    "poly clmul 1b2d 0f35",
    f"aes encrypt {BLOCK} {BLOCK}",
    f"gcm seal {BLOCK} 01 - 6869",
    "rs decode qr,n=13,k=9 3132ff3435363738396567c5f6",
    "bch decode pocsag32 7cd215db",
    "sha2 256 616263",
    "sha3 256 616263",
]


@pytest.mark.long_except("gf2m*", "aes*", "poly*")
@pytest.mark.parametrize("command", SHORT, ids=lambda command: command[:10])
def test_a_short_command_runs_twice_whatever_came_before(soc, command):
    soc.command(command)  # a change of field takes time
    reply = soc.command(command)
    assert list(reply)[-2:] == ["cold_cycles", "cycles"]
    assert int(reply["cold_cycles"]) > reply.cycles
    soc.command("help gf")
    assert soc.command(f"{command.upper()}   # typed another way") == reply


def test_a_long_command_runs_once(soc):
    assert list(soc.command("ecdh sect113r1 1")) == ["x", "y", "cycles"]


@pytest.mark.long_except("ecdh K-233*", "gf2m mul*")
@pytest.mark.parametrize(
    ("command", "digits"),
    [
        ("ecdh K-233 {}", 58),
        ("ecdh secret sect113r1 {} 03009d73616f35f4ab1407d73562c10f", 28),
        ("gf2m mul 571,10,5,2,0 {} 3", 142),
        ("gf2m inv 233,74,0 {}", 58),
        ("modmul mul {} 3", 31),
        ("fp mul csidh512 {} 3", 127),
        ("poly mul 4099 {} 3", 1023),
        ("poly inv 1019 {}", 253),
    ],
)
def test_the_length_of_a_typed_secret_changes_no_count(soc, command, digits):
    soc.command(command.format(1))
    # Of odd weight, to have an inverse.
    secrets = ["1", "7" * 9, "1" + "3" * (digits - 1), "0" * 200 + "1"]
    replies = [soc.command(command.format(secret)) for secret in secrets]
    assert len({(reply.get("cold_cycles"), reply.cycles) for reply in replies}) == 1


@pytest.mark.long_except("233,*", "163,*")
@pytest.mark.parametrize("field", STANDARD_FIELDS.values(), ids=str)
def test_gf2m_s_simpler_operations_cost_little_more_than_a_product(soc, field):
    soc.command(f"gf2m sqr {field} 3")  # a change of field takes time
    product, total, square, remainder = (
        soc.command(f"gf2m {operation} {field} {operands}").cycles
        for operation, operands in (("mul", "3 5"), ("add", "3 5"), ("sqr", "3"), ("reduce", "3"))
    )
    # One miss in the instruction cache would add 22.
    assert max(total, square, remainder) < product + 22


def test_no_source_is_arranged_for_a_timer():
    for path in SOURCES.rglob("*.[chS]"):
        assert 'section(".text' not in path.read_text(), path
        # A study compiles a library and its commands once more, over other kernels.
        assert "studies" in path.parts or not re.search(r'#include ".*\.c"', path.read_text()), path
