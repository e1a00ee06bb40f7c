from litegf.gateware.aesgcm import Aesgcm
from litegf.gateware.aesgcm.component import Aead
from litegf.gateware.aesgcm.datapath import Datapath
from litegf.gateware.aesgcm.operations import CLEAR
from litegf.gateware.aesgcm.unrolled.outlet import Outlet
from tests.proofs.builds import Bug, Build
from tests.proofs.checker import BDD


def never_cleared(proof, component):
    proof.assume(component.port.request.p.op != CLEAR.code)


UNITS = "c:sequencer c:cipher c:ghash c:schedule"
PORT = Build("default", Aesgcm(), ("count", "steady"), cut="c:datapath c:hold")
BOUND = Build("bound", Aesgcm(), ("bound",), cut="c:datapath c:hold", engine=BDD)
STREAMS = Build("streams", Aesgcm(hold=0), ("streams",), cut=UNITS, assume=never_cleared)
UNROLLED = Build(
    "unrolled",
    Aesgcm(unrolled=True, hold=0),
    ("streams",),
    cut=f"{UNITS} c:rounds c:tables c:intake",
    assume=never_cleared,
    long=True,
)

BUILDS = [PORT, BOUND, STREAMS, UNROLLED]
BUGS = [
    Bug(
        "waits-for-ever", BOUND, "bound", Aead.elaborate, "served | waited[-1]", "served", long=True
    ),
    Bug(
        "overwrites-a-waiting-word",
        STREAMS,
        "source",
        Datapath._pace,
        "plan.emits & source.valid & ~source.ready",
        "0",
        long=True,
    ),
    Bug(
        "drops-a-waiting-tag",
        UNROLLED,
        "wide_source",
        Outlet._offer,
        "m.If(moves & ~is_closing)",
        "m.If(~is_closing)",
        long=True,
    ),
]
