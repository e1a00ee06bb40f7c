"""The queue behind the sources of `polymul` and `hqc` holds each word that it offers."""

import pytest
from amaranth.lib import data, stream

from litegf.gateware.fabric.read_queue import ReadQueue
from litegf.gateware.hqc.vector import LATENCY
from litegf.gateware.polymul.store import UNIT_LATENCY
from tests.proofs.checker import BDD, PDR, Proof
from tests.proofs.rules import steady


def broken(latency, engine=BDD):
    """Every bit of a word takes the same way, so one stands for all."""
    queue = ReadQueue(stream.Signature(data.StructLayout({"data": 1})), latency)
    proof = Proof(queue, keeps="t:$mem_v2")
    proof.assume(queue.has_room, when=queue.reads)
    proof.claim("steady", steady(proof, queue.source))
    return proof.broken(engine)


@pytest.mark.parametrize("latency", [UNIT_LATENCY, 1 + LATENCY], ids=["polymul", "hqc"])
def test_a_word_on_offer_stays(latency):
    assert broken(latency) is None


@pytest.mark.long
@pytest.mark.parametrize(
    ("right", "wrong"),
    [("self.wiping & self.empty", "self.wiping"), ("~promised[-1]", "~stored[-1]")],
    ids=["wipes-a-word-on-offer", "forgets-the-reads-on-their-way"],
)
def test_a_planted_bug_breaks_that(plant, right, wrong):
    plant(ReadQueue.elaborate, right, wrong)
    assert broken(UNIT_LATENCY, PDR) == "steady"
