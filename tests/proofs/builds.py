"""What a core gives the proofs: its builds, and bugs to plant in them.

Each core of the registry has a file `cores/NAME.py`, with a list of `BUILDS` and one of `BUGS`.
Together its builds must cover every rule. Where one needs a proof of another shape, the file's
`PROVED_APART` maps that rule to the file in this folder that holds it.
"""

from collections.abc import Callable
from dataclasses import dataclass

from litegf.gateware.core import Core
from litegf.gateware.fabric.port import Status
from tests.proofs.checker import PDR, Proof
from tests.proofs.rules import claim_streams, counts_responses, fires, steady, unanswered, waits

RULES = (
    "count",  # no response comes unasked or twice
    "steady",  # a response stays until it is taken
    "bound",  # no wait at the port is longer than `wait_bound`
    "streams",  # a payload that the core offers stays until it is taken
)


@dataclass(frozen=True)
class Build:
    """One run of the model checker."""

    name: str
    core: Core
    rules: tuple[str, ...] = RULES
    # A yosys selection of what bears on no rule, such as "c:datapath w:sum". It takes any value.
    cut: str = ""
    engine: str = PDR
    # Called with the proof and the component, to rule out runs. tests/README.md must say which.
    assume: Callable | None = None
    bound: int | None = None  # in place of `wait_bound`, where `assume` makes it shorter
    long: bool = False

    def prepare(self):
        """The proof with its claims, and the component."""
        component = self.core.create()
        proof = Proof(component, cut=self.cut)
        port = component.port
        if "count" in self.rules:
            proof.claim("count", counts_responses(proof, port))
        if "steady" in self.rules:
            proof.claim("steady", steady(proof, port.response))
        if "bound" in self.rules:
            for waiting in waits(proof, port):
                proof.claim(
                    "bound", proof.lasts_at_most(self.bound or self.core.wait_bound, waiting)
                )
        if "streams" in self.rules:
            claim_streams(proof, component, self.core.streams)
        if self.assume:
            self.assume(proof, component)
        return proof, component

    def broken(self):
        """None, or the rule that some run breaks. For a stream, that is the stream's name."""
        return self.prepare()[0].broken(self.engine)


def unless_dropped_by(operation):
    """An `assume` for a core whose `operation` withdraws the word that its source offers: that
    request comes only when the core is idle, and has answered the one before."""

    def assume(proof, component):
        port = component.port
        at_rest = (unanswered(proof, port) == 0) & ((component.status & Status.BUSY.value) == 0)
        proof.assume(at_rest, when=fires(port.request) & (port.request.p.op == operation.code))

    return assume


@dataclass(frozen=True)
class Bug:
    """With `right` changed to `wrong` in the source of `function`, `build` breaks `rule`."""

    name: str
    build: Build
    rule: str
    function: Callable
    right: str
    wrong: str
    engine: str | None = None  # in place of the build's
    long: bool = False
