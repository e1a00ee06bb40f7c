from litegf.gateware.catalogue.fields import parse_fields
from litegf.gateware.fabric.port import is_one_of
from litegf.gateware.gf2m import Gf2m
from litegf.gateware.gf2m import operations as ops
from litegf.gateware.gf2m.issue import Issue
from litegf.gateware.gf2m.microcode import LAYOUT, MOVES
from litegf.gateware.gf2m.responder import Responder
from tests.proofs.builds import Bug, Build
from tests.proofs.rules import fires

CUT = "w:word"
SQUARINGS = 3  # a thousand are too long a wait to prove


def few_squarings(proof, component):
    request = component.port.request.p
    proof.assume(request.b[: ops.COUNT_BITS] <= SQUARINGS, when=request.op == ops.SQUARE.code)
    proof.assume(~is_one_of(request.op, ops.PROGRAMS))  # see test_gf2m_programs.py


def programs_end_cleanly(proof, component):
    """A proof's ROM may hold anything, but each real program ends, and in a move."""
    busy, operation = component.runner.sequencer.busy, component.runner.sequencer.operation
    moved = proof.latest(LAYOUT(operation.payload).action.matches(*MOVES), when=fires(operation))
    proof.assume(busy, when=operation.valid)
    proof.assume(moved, when=proof.past(busy) & ~busy)


CORE = Gf2m(fields=parse_fields("113"))
SMALL = Build(
    "113", CORE, cut=CUT, assume=few_squarings, bound=CORE.longest_wait(squarings=SQUARINGS)
)

DEFAULT = Build(
    "default", Gf2m(), ("count", "steady"), cut=CUT, assume=programs_end_cleanly, long=True
)

BUILDS = [SMALL, DEFAULT]
BUGS = [
    Bug(
        "drops-a-waiting-response",
        SMALL,
        "steady",
        Responder.elaborate,
        "with m.If(is_free):",
        "with m.If(1):",
    ),
    Bug(
        "never-ends-a-clear",
        SMALL,
        "bound",
        Issue._track_work,
        "~(go.clears & self.clearing_ends)",
        "~(go.clears & self.clearing_ends & ~held.bad_register)",
        long=True,
    ),
]
