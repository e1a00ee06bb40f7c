from litegf.gateware.channel import Channel
from litegf.gateware.channel.operations import CONFIGURE
from litegf.gateware.channel.outlet import Outlet
from litegf.gateware.fabric.frontend import Frontend
from tests.proofs.builds import Bug, Build


def never_emptied(proof, component):
    proof.assume(component.port.request.p.op != CONFIGURE.code)


STAGES = "c:inbox c:viterbi c:synchroniser c:framer"
PORT = Build(
    "default",
    Channel(),
    ("count", "steady", "bound"),
    cut=f"{STAGES} c:extractor c:sieve c:encoder",
)
STREAMS = Build(
    "streams", Channel(code="g709,n=24,k=8"), ("streams",), cut=STAGES, assume=never_emptied
)

BUILDS = [PORT, STREAMS]
BUGS = [
    Bug(
        "drops-a-waiting-response",
        PORT,
        "steady",
        Frontend.__init__,
        "with m.Elif(response.ready):",
        "with m.Else():",
        long=True,
    ),
    Bug(
        "changes-a-waiting-mark",
        STREAMS,
        "symbol_source",
        Outlet.elaborate,
        "with m.If(source.valid & source.ready):",
        "with m.If(source.valid):",
        long=True,
    ),
]
