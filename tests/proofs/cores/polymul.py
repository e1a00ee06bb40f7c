from litegf.gateware.polymul import Polymul
from litegf.gateware.polymul.bits import BitUnit
from litegf.gateware.polymul.component import PolymulUnit
from tests.proofs.builds import Bug, Build

UNITS = "c:walker c:store c:datapath c:mover"
COUNTERS = "w:index w:stride *.bits/w:count w:byte_address w:top_bit w:elapsed"
DEFAULT = Build(
    "default", Polymul(), ("count", "steady", "bound"), cut=f"{UNITS} {COUNTERS}", long=True
)

BUILDS = [DEFAULT]
PROVED_APART = {"streams": "test_read_queue.py"}
BUGS = [
    Bug(
        "answers-twice",
        DEFAULT,
        "count",
        PolymulUnit.elaborate,
        "front.defer.eq(bits.edit)",
        "front.defer.eq(0)",
        long=True,
    ),
    Bug(
        "loses-an-edit",
        DEFAULT,
        "bound",
        BitUnit.elaborate,
        "reads.eq(self.edit)",
        "reads.eq(self.edit & ~self.number[0])",
        long=True,
    ),
]
