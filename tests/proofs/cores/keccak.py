from litegf.gateware.keccak import Keccak
from litegf.gateware.keccak.component import Sponge
from litegf.gateware.keccak.operations import START
from litegf.gateware.keccak.state import State
from tests.proofs.builds import Bug, Build, unless_dropped_by
from tests.proofs.checker import BDD

DEFAULT = Build("default", Keccak(), ("count", "steady", "bound"), cut="w:head")
SOURCE = Build("source", Keccak(), ("streams",), assume=unless_dropped_by(START), long=True)
# Folded, the wait is too long for PDR, and the responses are too wide for a BDD.
FOLDED = Build("folded", Keccak(folded=True), ("count", "steady"), cut="w:head", long=True)
FOLDED_BOUND = Build(
    "folded-bound", Keccak(folded=True), ("bound",), cut="w:words_left", engine=BDD, long=True
)

BUILDS = [DEFAULT, SOURCE, FOLDED, FOLDED_BOUND]
BUGS = [
    Bug(
        "permutes-twice",
        DEFAULT,
        "bound",
        State._sequence,
        "current.eq(0), self.busy.eq(0)",
        "current.eq(0)",
    ),
    Bug(
        "squeezes-during-a-give",
        SOURCE,
        "source",
        Sponge.elaborate,
        "started & ~streaming &",
        "started &",
        long=True,
    ),
    Bug(
        "folded-never-ends-a-pass",
        FOLDED_BOUND,
        "bound",
        State._sequence,
        "Cat(C(1, 1), self._step)",
        "Cat(current != 30, self._step)",
        long=True,
    ),
]
