"""Whatever the port is asked, but for `clear`, each source of `fec` holds a symbol that waits."""

import pytest

from litegf.gateware.fec import Fec
from litegf.gateware.fec.operations import CLEAR
from tests.proofs.checker import PLAIN_PDR, Proof
from tests.proofs.marks import long
from tests.proofs.rules import claim_streams, steady

SMALL = "n=7,k=3,poly=b"


def broken_stream(core, *, clears=False):
    component = core.create()
    proof = Proof(component)
    claim_streams(proof, component, core.streams)
    proof.assume(clears | (component.port.request.p.op != CLEAR.code))
    return proof.broken()


@pytest.mark.parametrize(
    "core",
    [
        pytest.param(Fec(code=SMALL, depth=2), id="interleaved"),
        long(Fec(), id="default"),
        long(Fec(code=SMALL, lanes=2), id="lanes"),
        long(Fec(code="ccsds", depth=5, erasures=True), id="ccsds"),
    ],
)
def test_a_waiting_symbol_stays(core):
    assert broken_stream(core) is None


@pytest.mark.parametrize("stream", ["decoder_sink", "decoder_source"])
def test_it_stays_at_a_converter_too(stream):
    converter = Fec(code=SMALL, depth=4, lanes=3).create_converter(stream)
    proof = Proof(converter)
    proof.assume(steady(proof, converter.sink))
    proof.claim("source", steady(proof, converter.source))
    assert proof.broken(PLAIN_PDR) is None


def test_clear_withdraws_it():
    assert broken_stream(Fec(code=SMALL, units="encoder"), clears=True) == "encoder_source"
