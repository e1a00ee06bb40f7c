from litegf.gateware.hqc import Hqc
from litegf.gateware.hqc.intake import Intake
from tests.proofs.builds import Bug, Build
from tests.proofs.checker import search_from

DEFAULT = Build("default", Hqc(), ("count", "steady"), cut="c:vector c:decoder c:sampler c:sweep")
# No wait depends on a value, or on how much of a job is left.
VALUES = "w:missing w:seen w:total w:left w:address w:top w:length w:_length w:_words c:queue"
BOUND = Build("bound", Hqc(), ("bound",), cut=f"c:vector c:decoder {VALUES}", long=True)

BUILDS = [DEFAULT, BOUND]
PROVED_APART = {"streams": "test_read_queue.py"}
BUGS = [
    Bug(
        "keeps-a-put-that-no-job-wants",
        BOUND,
        "bound",
        Intake.elaborate,
        "is_open | self.unwanted",
        "is_open",
        engine=search_from(Hqc().wait_bound),
        long=True,
    ),
]
