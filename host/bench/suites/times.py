"""What a user's first call takes on the boards' presets, at their clocks."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from litegf.host import gf2x
from litegf.host.bench.lab import Lab
from litegf.host.bench.table import Figure, Table, slow
from litegf.host.transport.shell import Reply, Shell
from litegf.soc.presets import PRESETS


class _Session:
    """A preset's simulator, and the figures of its calls."""

    def __init__(self, shell: Shell, name: str) -> None:
        self.shell, self._name, self._preset = shell, name, PRESETS[name]
        self.figures: list[Figure] = []

    def call(self, job: str, line: str, at_most: float | None = None) -> Reply:
        reply = self.shell.command(line)
        self._add(
            job, int(reply.get("cold_cycles", reply.cycles)), self._preset.sys_clk_freq, at_most
        )
        return reply

    def in_the_core(self, job: str, reply: Reply, at_most: float) -> None:
        hertz = self._preset.second_clock or self._preset.sys_clk_freq
        self._add(job, int(reply["core_cycles"]), hertz, at_most)

    def table(self, title: str, note: str = "") -> Table:
        return Table(f"{title}, on `{self._name}`", self.figures, note=note, rows="Job")

    def _add(self, job: str, cycles: int, hertz: int, at_most: float | None) -> None:
        self.figures.append(Figure(job, round(1e6 * cycles / hertz, 1), "µs", at_most=at_most))


@contextmanager
def _on(lab: Lab, preset: str) -> Iterator[_Session]:
    with lab.start(PRESETS[preset]) as shell:
        yield _Session(shell, preset)


def _expect(right: bool, what: str) -> None:
    if not right:
        raise ValueError(f"the SoC gave a wrong {what}")


@slow
def binary(lab: Lab) -> Table:
    rng = Random(1)
    with _on(lab, "standard") as soc:
        for bits, in_the_core, in_all in ((36_877, 260, 350), (7_547, 19, None)):
            a, b, job = rng.getrandbits(bits), rng.getrandbits(bits), f"{bits:,}-bit product"
            reply = soc.call(f"{job}, RAM to RAM", f"poly mul {bits} {a:x} {b:x}", in_all)
            _expect(reply.number() == gf2x.multiply_cyclic(a, b, bits), "product")
            soc.in_the_core(job, reply, in_the_core)
        a, b = rng.getrandbits(231), rng.getrandbits(231)
        soc.call("Product in GF(2^233)", f"gf2m mul 233,74,0 {a:x} {b:x}")
        ours = soc.call("K-233 scalar product", f"ecdh K-233 {a:x}", 140)
        theirs = soc.shell.command(f"ecdh K-233 {b:x}")
        secret = soc.call("K-233 shared secret", f"ecdh K-233 {a:x} {theirs['x']} {theirs['y']}")
        again = soc.shell.command(f"ecdh K-233 {b:x} {ours['x']} {ours['y']}")
        _expect(secret["x"] == again["x"], "shared secret")
    note = "A long product is timed in the core unless said. A shared secret checks its point."
    return soc.table("Binary polynomials and curves", note)


@slow
def hqc(lab: Lab) -> Table:
    seed, message, salt = (Random(size).randbytes(size).hex() for size in (32, 16, 16))
    with _on(lab, "hqc") as soc:
        keys = soc.call("HQC-1 key generation", f"hqc keygen 1 {seed}", 250)
        sent = soc.call("HQC-1 encapsulation", f"hqc encaps 1 {keys['pk']} {message} {salt}", 350)
        opened = soc.call("HQC-1 decapsulation", f"hqc decaps 1 {keys['sk']} {sent['ct']}", 550)
        _expect(opened["ss"] == sent["ss"], "shared secret")
    return soc.table("HQC")


@slow
def prime(lab: Lab) -> Table:
    key, digest = (Random(seed).randbytes(32).hex() for seed in (1, 2))
    with _on(lab, "secure") as soc:
        soc.call("X25519", f"x25519 {key} {digest}", 380)
        public = soc.shell.command(f"ecdh P-256 {key}")
        signed = soc.call("P-256 signing", f"ecdsa sign P-256 {key} {digest}", 600)
        point, signature = f"04{public['x']}{public['y']}", f"{signed['r']} {signed['s']}"
        soc.call("P-256 verification", f"ecdsa verify P-256 {point} {digest} {signature}", 1000)
        soc.call("P-256 shared secret", f"ecdh P-256 {digest} {public['x']} {public['y']}", 750)
        pk = soc.shell.command(f"ed25519 public {key}")["pk"]
        signed = soc.call("Ed25519 signing", f"ed25519 sign {key} {digest}", 600)
        soc.call("Ed25519 verification", f"ed25519 verify {pk} {digest} {signed['signature']}")
    return soc.table("Prime curves", "Ed25519's signing includes its public key.")


JOB = "A first call, on a board's preset"
BENCHMARKS = (binary, hqc, prime)
