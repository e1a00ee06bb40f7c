from litegf.gateware.hqc import Hqc
from litegf.gateware.hqc.component import HqcUnit
from litegf.gateware.hqc.operations import START
from tests.proofs.builds import Bug, Build, unless_dropped_by

DEFAULT = Build("default", Hqc(), ("count", "steady"), cut="c:vector c:decoder c:sampler c:sweep")
BOUND = Build("bound", Hqc(), ("bound",), cut="c:vector c:decoder", long=True)
# With any length of job, a run need not first clear the whole vector to reach a fault.
SOURCE = Build(
    "source",
    Hqc(),
    ("streams",),
    cut="w:last_word",
    holds_reads=True,
    assume=unless_dropped_by(START),
    long=True,
)

BUILDS = [DEFAULT, BOUND, SOURCE]
BUGS = [
    Bug(
        "keeps-a-put-that-no-job-wants",
        BOUND,
        "bound",
        HqcUnit._offer_input,
        "(taken | unwanted)",
        "taken",
        long=True,
    ),
    Bug(
        "reads-over-a-word-on-offer",
        SOURCE,
        "source",
        HqcUnit.elaborate,
        "front.checks(ops.GET) & ~active",
        "front.checks(ops.GET)",
        long=True,
    ),
]
