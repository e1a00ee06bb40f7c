"""mpint's multipliers, shrunk: as many tiles as at full size, each of 2 × 2 bits."""

import pytest
from amaranth import Cat

from litegf.gateware.mpint import multiplier
from litegf.gateware.mpint.multiplier import Quartered, Serial, Tiled
from tests.proofs.checker import Proof
from tests.proofs.marks import long


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    for name in ("_TILE_A", "_TILE_B", "_SERIAL_BITS"):
        monkeypatch.setattr(multiplier, name, 2)


def broken_product(unit):
    proof = Proof(unit)
    taken, a, b = (proof.past(x, unit.latency) for x in (unit.valid, unit.a, unit.b))
    addend = proof.past(unit.addend, unit.latency) if len(unit.addend) else 0
    proof.claim("product", unit.product == a * b + addend, when=taken)
    if unit.interval == 1:
        return proof.broken_by_induction(unit.latency + 2)
    proof.claim("product", unit.product == 0, when=~taken & proof.past(Cat(1), unit.latency))
    for gap in range(1, unit.interval):
        proof.assume(~unit.valid, when=proof.past(unit.valid, gap))
    return proof.broken()


@pytest.mark.parametrize(
    ("kind", "bits"),
    [(Tiled, (5, 8, 4)), (Quartered, (5, 5)), (Serial, (3, 4, 2)), long(Serial, (3, 6))],
)
def test_the_product_is_right(kind, bits):
    assert broken_product(kind(*bits)) is None


def test_rows_that_are_joined_without_a_carry(plant):
    plant(Tiled._join, "Mux(middle[-1],", "Mux(0,")
    assert broken_product(Tiled(5, 8, 4)) == "product"


def test_a_serial_sum_that_is_never_cleared(plant):
    plant(Serial.elaborate, "Mux(first, addend, high)", "high")
    assert broken_product(Serial(3, 4, 2)) == "product"
