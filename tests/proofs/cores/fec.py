from dataclasses import replace

from litegf.gateware.fabric.frontend import Frontend
from litegf.gateware.fec import Fec
from tests.proofs.builds import Bug, Build

DEFAULT = Build("default", Fec(), ("count", "steady", "bound"), cut="c:encoder c:decoder")

BUILDS = [
    DEFAULT,
    replace(DEFAULT, name="lanes", core=Fec(code="n=7,k=3,poly=b", lanes=2), long=True),
]
BUGS = [
    Bug(
        "drops-a-waiting-response",
        DEFAULT,
        "steady",
        Frontend.__init__,
        "with m.Elif(response.ready):",
        "with m.Else():",
        long=True,
    )
]
PROVED_APART = {"streams": "test_fec.py"}
