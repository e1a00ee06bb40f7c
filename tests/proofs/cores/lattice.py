from litegf.gateware.lattice import Lattice
from litegf.gateware.lattice.component import LatticeUnit
from litegf.gateware.lattice.operations import STOP
from tests.proofs.builds import Bug, Build


def never_stopped(proof, component):
    """`stop` withdraws the word that the source offers."""
    proof.assume(component.port.request.p.op != STOP.code)


_UNITS = "c:store c:arithmetic c:unpacker"
DEFAULT = Build(
    "default", Lattice(), ("count", "steady", "bound"), cut=f"{_UNITS} c:packer c:queue"
)
SOURCE = Build("source", Lattice(), ("streams",), cut=_UNITS, assume=never_stopped)

BUILDS = [DEFAULT, SOURCE]
BUGS = [
    Bug(
        "holds-requests-off-while-busy",
        DEFAULT,
        "bound",
        LatticeUnit.elaborate,
        "front.busy.eq(queue.busy),",
        "front.busy.eq(queue.busy), front.stall.eq(queue.busy),",
    ),
    Bug(
        "lets-a-get-take-the-stream's-word",
        SOURCE,
        "source",
        LatticeUnit._move_words,
        "Mux(given.p.given, source.ready, front.serves(ops.GET))",
        "source.ready | front.serves(ops.GET)",
    ),
]
