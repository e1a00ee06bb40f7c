"""Secrets change neither the cycles that a call takes, nor any address in any of those cycles."""

import itertools
import random
from dataclasses import replace

import pytest

from litegf.gateware.catalogue.curves import CURVES, PRIME_CURVES
from litegf.host.bench.lab import measured_preset
from litegf.host.transport.shell import Shell
from litegf.soc.presets import PRESETS
from litegf.soc.simulator.addresses import Recording
from litegf.soc.simulator.process import SimulatorProcess
from litegf.targets import sim
from tests.conftest import TEST_COMMANDS
from tests.hqc_model import LEVELS

long = pytest.mark.long
NAMED = {curve.name: curve for curve in CURVES}


class Observer:
    """Runs the commands of commands/recorded.c and commands/signatures.c."""

    def __init__(self, simulator):
        self.process = SimulatorProcess(simulator)
        self.shell = Shell(self.process)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.shell.close()

    def record(self, command, arguments):
        self.process.take_recordings()
        words = [word.hex() or "-" if isinstance(word, bytes) else str(word) for word in arguments]
        reply = self.shell.command(f"recorded_{command} {' '.join(words)}")
        return reply, self.process.take_recordings()

    def leaks(self, command, calls, cases):
        """Where each kind of observation first differs from that of the first case.

        The cases must be of one length, as the buffers lie behind them in memory.
        """
        found, results, residues, first = {}, set(), set(), None
        for case in cases:
            reply, recordings = self.record(command, case)
            first = first or recordings
            results.add(reply["result"])
            residues.add(reply.get("residue"))
            for call, ours, theirs in zip(calls.split(), first, recordings, strict=True):
                assert any(theirs.executed) and any(theirs.loads), f"{call} was not recorded"
                for kind, where in differences(ours, theirs):
                    found.setdefault(kind, f"{call}: {where}, for {case}")
        assert len(results) > 1, "the secrets had no effect"
        if len(residues) > 1:
            found["residue"] = "what the calls leave behind depends on the secrets"
        return found


def differences(ours, theirs):
    if len(ours.fetches) != len(theirs.fetches):
        yield "cycles", f"{len(ours.fetches)} or {len(theirs.fetches)}"
    for kind, left, right in zip(Recording._fields, ours, theirs, strict=True):
        if left != right:
            pairs = enumerate(itertools.zip_longest(left, right, fillvalue=-1))
            cycle, (a, b) = next((cycle, pair) for cycle, pair in pairs if pair[0] != pair[1])
            near = max(ours.fetches[max(cycle - 4, 0) : cycle + 1])
            yield kind, f"{a:x} or {b:x} in cycle {cycle}, near the code at {near:x}"


def observing(simulator):
    with Observer(simulator) as observer:
        yield observer


@pytest.fixture(scope="module")
def cfu():
    yield from observing(sim.build(measured_preset(), extra_sources=TEST_COMMANDS))


@pytest.fixture(scope="module")
def bus():
    preset = replace(measured_preset(), cfu=False)
    yield from observing(sim.build(preset, extra_sources=TEST_COMMANDS))


@pytest.fixture(scope="module")
def simd_alone(small_simulator):
    yield from observing(small_simulator)


@pytest.fixture(params=["cfu", pytest.param("bus", marks=long)])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["cfu", pytest.param("bus", marks=long), "simd_alone"])
def ciphers(request):
    """On `aesgcm` with the DMA and without it, and on `simd`."""
    return request.getfixturevalue(request.param)


def secrets(*sizes, randoms=2):
    """Tuples of byte strings: all zeros, all ones, each against the other, and random."""
    rng = random.Random(repr(sizes))
    fills = dict.fromkeys(
        tuple(bytes([pair[i % 2]]) * size for i, size in enumerate(sizes))
        for pair in itertools.product((0, 255), repeat=2)
    )
    return [*fills, *(tuple(map(rng.randbytes, sizes)) for _ in range(randoms))]


@pytest.mark.parametrize(
    ("leak", "seen"),
    [
        ("branch", {"fetches", "executed"}),
        ("skip", {"executed"}),
        ("look_up", {"loads"}),
        ("mark", {"stores"}),
        ("loop", {"cycles", *Recording._fields}),
    ],
)
def test_planted_leaks_are_caught_even_where_the_cycles_are_equal(cfu, leak, seen):
    assert set(cfu.leaks("leak", "key_schedule", [(leak, *key) for key in secrets(16)])) == seen


def test_the_recording_holds_the_very_addresses_of_cache_hits(cfu):
    reply, (recording,) = cfu.record("leak", ["look_up", bytes([23] * 16)])
    offsets = {address - reply.number("table") for address in recording.loads}
    assert offsets & set(range(32)) == {0, 1, 23}


@pytest.mark.long_except("cfu-16-0", "simd_alone-*")
@pytest.mark.parametrize(("key_size", "skew"), [(16, 0), (24, 1), (32, 0)])
def test_aes(ciphers, key_size, skew):
    cases = [(skew, *secret) for secret in secrets(key_size, 16, 128 if skew else 48)]
    assert not ciphers.leaks("aes", "key_schedule decrypt encrypt ctr", cases)


# Any other IV than one of 12 bytes is hashed, which makes the counter a secret.
@pytest.mark.long_except("cfu-16-12-0", "simd_alone-*")
@pytest.mark.parametrize(("key_size", "iv_size", "skew"), [(16, 12, 0), (32, 17, 3)])
def test_gcm(ciphers, key_size, iv_size, skew):
    forgeries = [(1 << bit).to_bytes(16, "little") for bit in (0, 127, 37)] + [b"\xff" * 16]
    sizes = key_size, iv_size, 19, 197 if skew else 37  # the longer text goes by DMA
    cases = [
        (skew, *secret, forgery)
        for secret, forgery in zip(secrets(*sizes), itertools.cycle(forgeries))
    ]
    assert not ciphers.leaks("gcm", "init seal open_forged open pieces", cases)


@pytest.mark.long_except("cfu-held")
@pytest.mark.parametrize("way", ["held", "unheld"])
def test_link(either, way):
    cases = [(way, *secret) for secret in secrets(32, 2 * 239)]
    assert not either.leaks("link", "set_key send receive receive_forged", cases)


def scalars(curve):
    """With n - 1, the ladder's second point ends at infinity."""
    rng, n = random.Random(curve.name), curve.order
    top = 1 << n.bit_length() - 1
    values = (1, n - 1, rng.randrange(1, n), top - 1, top, 2, rng.randrange(1, n))
    return [value.to_bytes((curve.degree + 7) // 8, "big") for value in values]


@pytest.mark.long_except("cfu-sect113r1")
@pytest.mark.parametrize("name", NAMED)
def test_ecdh(either, name):
    cases = [(name, scalar, "plain", "cofactor") for scalar in scalars(NAMED[name])]
    assert not either.leaks("ecdh", "public_key secret cofactor_secret", cases)


@pytest.mark.parametrize(
    ("name", "count", "modes"),
    [
        ("sect113r1", 3, ()),
        pytest.param("sect163k1", 7, ("plain", "cofactor"), marks=long),
        pytest.param("sect233r1", 3, ("plain",), marks=long),
    ],
)
def test_ecdh_on_simd(simd_alone, name, count, modes):
    assert simd_alone.shell.command("info")["ecdh_backend"] == "simd"
    cases = [(name, scalar, *modes) for scalar in scalars(NAMED[name])[:count]]
    assert not simd_alone.leaks("ecdh", " ".join(["public_key", *modes]), cases)


def test_x25519(either):
    """A u of zero has small order, and one of all ones is past p."""
    assert not either.leaks("x25519", "secret", secrets(32, 32))
    assert not either.leaks("x25519", "public_key", secrets(32, randoms=1))


def when_long(*values):
    return pytest.param(*values, marks=long)


@pytest.mark.parametrize("place", ["stack", "table"])
def test_planted_residue_is_caught(cfu, place):
    cases = [(place, *secret) for secret in secrets(32, randoms=0)]
    assert set(cfu.leaks("residue", "planted", cases)) == {"residue"}


@pytest.mark.parametrize(
    ("path", "curve", "hash_size", "count"),
    [
        ("cfu", PRIME_CURVES[0], 32, 3),
        *(
            when_long(path, curve, size, 6)
            for path in ("cfu", "bus")
            for curve, size in zip(PRIME_CURVES, (64, 48, 32), strict=True)
        ),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_ecdsa_and_ecdh_on_prime_curves(request, path, curve, hash_size, count):
    """On NIST's curves, the first key's secret ends on a sum of equal points."""
    rng, n = random.Random(curve.name), curve.order
    keys = (2 * abs(n % 32 - 16), n - 1, rng.randrange(1, n), 1, 2, n - 2)[:count]
    peer = b"\2" + curve.x.to_bytes(curve.size, "big")
    cases = [
        (curve.name, key.to_bytes(curve.size, "big"), *digest, peer)
        for key, digest in zip(keys, secrets(hash_size, randoms=4), strict=False)
    ]
    assert not request.getfixturevalue(path).leaks("prime_curve", "public_key secret sign", cases)


@pytest.mark.parametrize(("path", "count"), [("cfu", 2), when_long("cfu", 6), when_long("bus", 6)])
def test_ed25519(request, path, count):
    cases = secrets(32, 32)[-count:]
    calls = "x25519 public_key sign sign_with_seed"
    assert not request.getfixturevalue(path).leaks("curve25519", calls, cases)


@pytest.mark.parametrize("size", [32, when_long(48), when_long(64)])
def test_sha2_hmac_hkdf_and_the_generator(simd_alone, size):
    cases = [(size, *secret) for secret in secrets(150, randoms=1)]
    assert not simd_alone.leaks("hashes", "sha2 hmac hkdf seed generate", cases)


def seed_that_drops(hqc, reason):
    """One for which the specification's sampler of x and y rejects a candidate for `reason`."""
    for number in itertools.count():
        seed, drops = random.Random(number).randbytes(32), []
        hqc.keygen(seed, drops)
        if reason in drops:
            return seed


def hqc_cases(hqc):
    v, symbol = hqc.vector_bytes, 16 * hqc.copies
    salt, correctable = v + hqc.n1 * symbol, (hqc.n1 - hqc.k) // 2
    spans = [
        (0, 0),
        (v, v + correctable * symbol),  # as many wrong symbols as Reed-Solomon corrects
        (0, salt),
        (0, 0),
        (0, 1),
        (salt - symbol, salt),
        (v, v + (correctable + 1) * symbol),
        (salt + 15, salt + 16),
    ]
    inputs = secrets(32, hqc.k, 16, randoms=4)
    for index, reason in ((2, "too large"), (3, "repeated")):
        inputs[index] = (seed_that_drops(hqc, reason), *inputs[index][1:])
    return [
        (hqc.level, *secret, f"{start:05}", f"{end:05}")
        for secret, (start, end) in zip(inputs, spans, strict=True)
    ]


@pytest.mark.parametrize(
    ("path", "hqc"),
    [
        pytest.param(
            path,
            hqc,
            id=f"{path}-{hqc.level}",
            marks=[] if (path, hqc.level) == ("cfu", 1) else long,
        )
        for path in ("cfu", "bus")
        for hqc in LEVELS
    ],
)
def test_hqc(request, path, hqc):
    assert not request.getfixturevalue(path).leaks("hqc", "keygen encaps decaps", hqc_cases(hqc))


@long
@pytest.mark.parametrize("name", ["small", "hqc"])
def test_hqc_with_one_multiplier_and_keccak_in_c_or_folded(name):
    sources = [source for source in TEST_COMMANDS if source.name == "recorded.c"]
    preset = replace(PRESETS[name], omit=(*PRESETS[name].omit, "rs", "bch"))  # makes room
    with Observer(sim.build(preset, extra_sources=sources)) as observer:
        assert not observer.leaks("hqc", "keygen encaps decaps", hqc_cases(LEVELS[0])[:3])


def test_keccak_in_c_which_hqc_uses_without_the_core(simd_alone):
    assert not simd_alone.leaks("shake", "shake", secrets(150))


def test_keccak_by_dma(cfu):
    assert not cfu.leaks("shake", "shake", secrets(400))
    _, (recording,) = cfu.record("shake", secrets(400)[0])
    assert [len({a for a in recording.dma if a and a % 2 == we}) for we in (0, 1)] == [100, 100]


def product_cases(offsets):
    operands = secrets(512, 512, randoms=1)
    return [(*pair, offset) for pair, offset in zip(operands, itertools.cycle(offsets))]


@pytest.mark.long
def test_a_product_whose_operands_go_by_dma(cfu):
    assert not cfu.leaks("product", "mul load", product_cases([0]))
    _, (recording, _) = cfu.record("product", product_cases([0])[0])
    reads, writes = ({a for a in recording.dma if a and a % 2 == we} for we in (0, 1))
    assert (len(reads), len(writes)) == (2 * 127, 127)  # the CPU moves each last word


@pytest.mark.long
def test_a_planted_leak_in_the_engines_addresses_is_caught(cfu):
    seen = cfu.leaks("product", "mul load", product_cases([0, 1]))
    assert "dma" in seen and "cycles" not in seen


@pytest.mark.long_except("61")
@pytest.mark.parametrize("p", [61, 1019, 7547])
def test_poly_inverse(cfu, p):
    def cases(*values):
        return [(p, value.to_bytes((p + 31) // 32 * 4, "little")) for value in values]

    rng, ones = random.Random(p), (1 << p) - 1
    odd = [a ^ ~a.bit_count() & 1 for a in (rng.getrandbits(p), rng.getrandbits(p))]
    assert not cfu.leaks("inverse", "inverse", cases(1, 1 << p - 1, 7, ones ^ 3, *odd))
    # A refusal is quick, but doesn't tell its reason.
    assert not cfu.leaks("inverse", "refusal", cases(0, 3, ones, odd[0] ^ 1))


@pytest.mark.long
def test_csidh_among_runs_in_which_every_point_has_a_kernel(cfu):
    def lucky_case(key):
        key = bytes(exponent % 256 for exponent in key)
        cases = ((seed.to_bytes(32, "big"), key) for seed in range(100))
        return next(c for c in cases if cfu.record("csidh", c)[0]["rounds"] == "5")

    cases = [lucky_case(key) for key in ((0, 0), (5, 5), (-5, 1), (-1, -5))]
    assert not cfu.leaks("csidh", "action", cases)
