from litegf.gateware.sha2 import Sha2
from litegf.gateware.sha2.component import Hasher
from tests.proofs.builds import Bug, Build
from tests.proofs.checker import BDD

DEFAULT = Build("default", Sha2(), ("count", "steady", "streams"), cut="w:shown")
# The wait is too long for PDR, and the responses are too wide for a BDD.
BOUND = Build("bound", Sha2(), ("bound",), cut="w:shown", engine=BDD)
NARROW = Build("narrow", Sha2(sha512=False), ("bound",), cut="w:shown", engine=BDD, long=True)

BUILDS = [DEFAULT, BOUND, NARROW]
BUGS = [
    Bug(
        "never-ends-a-block",
        BOUND,
        "bound",
        Hasher.elaborate,
        "running & ~ends |",
        "running |",
    ),
]
