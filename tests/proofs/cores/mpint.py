from litegf.gateware.mpint import Mpint
from litegf.gateware.mpint.component import MpintComponent
from tests.proofs.builds import Bug, Build

CUT = "c:sequencer c:stepper c:multiplier c:reducer c:corrector"
RULES = ("count", "steady", "streams")
DEFAULT = Build("default", Mpint(), RULES, cut=CUT, long=True)

BUILDS = [DEFAULT, Build("without-dsps", Mpint(dsp=False), RULES, cut=CUT, long=True)]
BUGS = [
    Bug(
        "answers-a-refusal-twice",
        DEFAULT,
        "count",
        MpintComponent.elaborate,
        "| refused & owed):",
        "| refused):",
        long=True,
    )
]
PROVED_APART = {"bound": "test_mpint_bound.py"}
