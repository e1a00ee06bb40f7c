"""lib/csidh.h on the host, where a CSIDH-512 action takes half a second."""

import hashlib
import json
import math
import random
import statistics
import struct

import pytest

from litegf.host.bench.suites import mpint as bench
from litegf.host.validation import csidh_model as model
from tests.firmware.native import mpint as native
from tests.firmware.native.mpint import Csidh, LibraryError, Observation

TINY = [3, 5, 7]
SMALL = [3, 5, 7, 11, 13, 17]


def refusal(call, *arguments, **options):
    with pytest.raises(LibraryError) as caught:
        call(*arguments, **options)
    return caught.value.args[0]


def random_key(rng, count):
    return [rng.randint(-5, 5) for _ in range(count)]


def test_csidh512_vectors(shared_vectors):
    data, csidh = json.loads((shared_vectors / "csidh/csidh512.json").read_text()), Csidh()
    assert (csidh.primes, csidh.p) == (data["primes"], int(data["p"], 16))
    for case in data["vectors"]:
        for mine, theirs in (("", "peer_"), ("peer_", "")):
            key, peer = case[f"{mine}private"], int(case[f"{theirs}public_A"], 16)
            assert csidh.action(key) == int(case[f"{mine}public_A"], 16)
            assert csidh.action(key, peer) == int(case["shared_A"], 16)


def test_csidh512_against_the_definition():
    csidh, key = Csidh(), [1, -2, 0, 3, *[0] * 68, -1, 1]
    assert csidh.action(key, 6) == model.action(csidh.primes, key, 6)
    assert native.library().model_is_wiped()


def test_the_benchmark_has_this_code_s_answer_and_counts():
    with Observation() as seen:
        assert Csidh().action(bench.EXPONENTS, bench.PEER) == bench.SECRET
    assert seen.counts == bench.OPERATIONS


@pytest.mark.long
def test_csidh512_against_sibc(monkeypatch, tmp_path):
    from sibc.constants import parameters
    from sibc.csidh import CSIDH

    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(parameters["csidh"]["p512"]["wd2"], "m", [5] * 74)
    sibc = CSIDH("montgomery", "p512", "tvelu", "wd2", 5, False, False, False, False)

    def reference(key, peer):
        secret = sibc.dh(struct.pack("74b", *key), peer.to_bytes(64, "little"))
        return int.from_bytes(secret, "little")

    assert reference(bench.EXPONENTS, bench.PEER) == bench.SECRET
    key = Csidh().private_key(bytes(32))
    assert Csidh().action(key, bench.SECRET) == reference(key, bench.SECRET)


@pytest.mark.parametrize("primes", [[3], [3, 5], TINY, SMALL, [5, 7, 1021]], ids=str)
def test_any_points_lead_to_the_curve_of_the_definition(primes):
    csidh, rng, curve = Csidh(primes), random.Random(len(primes)), 0
    count = len(primes)
    for key in [[5] * count, [-5] * count, [0] * count] + [
        random_key(rng, count) for _ in range(25)
    ]:
        expected = model.action(primes, key, curve)
        for seed in (None, rng.randbytes(32), rng.randbytes(32)):
            assert csidh.action(key, curve, seed=seed) == expected
        curve = expected if csidh.p > 256 else 0


@pytest.mark.parametrize("primes", [TINY, [3, 5, 11]], ids=str)
def test_validation_accepts_just_the_supersingular_curves(primes):
    csidh = Csidh(primes)
    for curve in range(csidh.p):
        valid = model.is_supersingular(curve, csidh.p)
        assert csidh.validate(curve) == (0 if valid else native.INVALID_CURVE), curve


def test_csidh512_refuses_bad_curves():
    csidh, rng = Csidh(), random.Random(1)
    for curve in (1, 2, csidh.p - 2, bench.SECRET + 1, *(rng.randrange(csidh.p) for _ in range(9))):
        assert refusal(csidh.action, [1], curve) == native.INVALID_CURVE
    for curve in (csidh.p, csidh.p + 6, 2**512 - 1):
        assert refusal(csidh.action, [1], curve) == native.RANGE


@pytest.mark.parametrize("exponent", [6, -6, 127, -128])
def test_exponents_out_of_range(exponent):
    assert refusal(Csidh(TINY).action, [0, 0, exponent]) == native.RANGE


def test_bad_parameters():
    too_large = [*Csidh().primes[1:], 1021]
    for primes in ([], [1], [2, 3], [3, 3], [5, 3], [3, 9], [3, 961], [1031], too_large):
        assert refusal(Csidh, primes) == native.RANGE
    assert refusal(Csidh([3, 5, 7, 11]).action, [1]) == native.COMPOSITE
    assert refusal(Csidh([3, 5]).action, [1], 11) == native.UNSUPPORTED


def test_progress_and_cancelling():
    reports = []
    Csidh(SMALL).action([1], progress=lambda *report: reports.append(report) or False)
    assert reports == sorted(reports) and reports[-1] == (30, 30)
    assert refusal(Csidh(SMALL).action, [1], progress=lambda *_: True) == native.CANCELLED


def test_private_keys_come_from_shake256():
    seed = bytes(range(32))
    stream = struct.unpack("<74I", hashlib.shake_256(seed).digest(4 * 74))
    key = Csidh().private_key(seed)
    assert key == [word * 11 // 2**32 - 5 for word in stream]
    assert set(key) == set(range(-5, 6))


def test_only_the_luck_of_the_points_steers_the_code():
    """Runs in which the same kernels were missing took the same branches and operations."""
    csidh, rng, traces = Csidh([19, 29, 37]), random.Random(3), {}
    for _ in range(400):
        key = [rng.choice((-5, 0, 5, rng.randint(-5, 5))) for _ in csidh.primes]
        with Observation() as seen:
            csidh.action(key, seed=rng.randbytes(32))
        traces.setdefault(seen.outcomes, []).append(seen.trace)
    assert max(map(len, traces.values())) > 100
    assert all(len(set(group)) == 1 for group in traces.values())
    assert len({group[0] for group in traces.values()}) == len(traces) > 10


def test_a_prime_that_finds_no_kernel_seldom_costs_csidh512_a_round():
    """Four batches need 20 rounds, and 23 on average if such primes wait for the end."""
    csidh, reports = Csidh(), []
    for seed in range(3):
        csidh.action([1], seed=bytes([seed]) * 32, progress=lambda *r: reports.append(r))
    assert 3 * 20 <= len(reports) <= 3 * 20 + 2


def test_the_number_of_rounds_has_one_distribution_for_all_keys():
    """Each prime needs five successes, with probability 1 - 1/l a round."""

    def finished(rounds):
        return math.prod(
            sum(math.comb(rounds, k) * (prime - 1) ** k for k in range(5, rounds + 1))
            / prime**rounds
            for prime in SMALL
        )

    expected = sum(1 - finished(rounds) for rounds in range(100))
    csidh, rng = Csidh(SMALL), random.Random(4)
    for key in ([0] * 6, [5] * 6, [-5] * 6, [5, -5] * 3, [1, 0, -1, 0, 2, -3]):
        samples = []
        for _ in range(500):
            reports = []
            csidh.action(key, seed=rng.randbytes(32), progress=lambda *r, to=reports: to.append(r))
            samples.append(len(reports))
        error = statistics.stdev(samples) / math.sqrt(len(samples))
        assert abs(statistics.mean(samples) - expected) < 4 * error
