"""ML-KEM and ML-DSA on the host, under the sanitizers. See native/read_mldsa.c and
native/lattice_buffers.c."""

from collections import Counter
from random import Random

import pytest

from litegf.gateware.lattice import Lattice
from litegf.soc.firmware import SOURCES
from tests.firmware.native.build import (
    GCC,
    HERE,
    SANITIZED,
    compile_for_host,
    planted,
    run_sanitized,
)
from tests.lattice_answers import DSAS

QUICK = 600
COUNTS = [QUICK, pytest.param(30_000, marks=pytest.mark.long)]
LIBRARIES = [
    *sorted(SOURCES.glob("lib/ml*/*.c")),
    *sorted(SOURCES.glob("lib/hashes/sha3/*.c")),
    SOURCES / "support/secret.c",
    HERE / "lattice_stand_in.c",
]


def lines_of(sources, *arguments, input=b""):
    *shared, main = sources
    flags = [*GCC, *SANITIZED, "-ffunction-sections"]
    objects = compile_for_host(Lattice(), [[*flags, "-r", *shared, "-o", "shared.o"]]) / "shared.o"
    command = [*flags, "-Wl,--gc-sections", main, str(objects), "-o", "program"]
    run = run_sanitized(compile_for_host(Lattice(), [command]) / "program", *arguments, input=input)
    assert run.returncode == 0, run.stderr.decode()
    return run.stdout.decode().splitlines()


def check_buffers(sources, count):
    outcomes = Counter(lines_of([*sources, HERE / "lattice_buffers.c"], str(count)))
    kem = {"KEM keys", "encapsulated", "decapsulated", "bad key"}
    assert set(outcomes) == kem | {"DSA keys", "signed", "wrong size"}
    assert outcomes.total() == count and min(outcomes.values()) > count / 50, outcomes


@pytest.mark.parametrize("count", COUNTS)
def test_keys_and_ciphertexts_stay_within_their_buffers(count):
    check_buffers(LIBRARIES, count)


@pytest.mark.long
@pytest.mark.parametrize(
    ("source", "right", "wrong", "report"),
    [
        ("mlkem.c", "stored_hash + HASH, HASH", "stored_hash + HASH, HASH + 4", "buffer-overflow"),
        ("sign.c", "ones > dsa->omega)", "ones > dsa->omega + 1u)", "Assertion"),
    ],
)
def test_a_planted_overrun_is_caught(source, right, wrong, report, tmp_path):
    with pytest.raises(AssertionError, match=report):
        check_buffers(planted(LIBRARIES, source, right, wrong, tmp_path), 10_000)


def hint_list(dsa, rng):
    """One in its right form, or with a few bytes changed to what lies near an edge."""
    total = rng.choice([0, dsa.omega, rng.randint(0, dsa.omega)])
    ends = [*sorted(rng.randint(0, total) for _ in range(dsa.k - 1)), total]
    counts = [end - start for start, end in zip([0, *ends], ends, strict=False)]
    places = [place for count in counts for place in sorted(rng.sample(range(256), count))]
    hints = [*places, *[0] * (dsa.omega - total), *ends]
    for _ in range(rng.choice([0, 1, 1, 3])):
        at = rng.choice([rng.randrange(len(hints)), -rng.randint(1, dsa.k), total])
        hints[at] = rng.choice([0, 255, dsa.omega + 1, hints[at - 1], hints[at] + 1 & 255])
    return bytes(hints)


def as_dilithium_py_reads(dsa, hints):
    try:
        vector = dsa._unpack_h(hints)
    except ValueError:
        return "refused"
    return "".join(str(bit) for row in vector._data for each in row for bit in each.coeffs)


def check_hints(sources, count):
    rng = Random(count)
    cases = [(level, hint_list(DSAS[level], rng)) for level in rng.choices(list(DSAS), k=count)]
    lists = b"".join(bytes([level]) + hints for level, hints in cases)
    read = lines_of([*sources, HERE / "read_mldsa.c"], input=lists)
    for (level, hints), ours in zip(cases, read, strict=True):
        assert ours == as_dilithium_py_reads(DSAS[level], hints), f"misread: {hints.hex()}"
    assert count / 4 < read.count("refused") < 3 * count / 4


@pytest.mark.parametrize("count", COUNTS)
def test_mldsa_s_hints_are_read_as_dilithium_py_does(count):
    check_hints(LIBRARIES, count)


@pytest.mark.long
@pytest.mark.parametrize(
    ("right", "wrong", "report"),
    [
        ("list[next] <= last", "list[next] < last", "misread"),
        ("dsa->pk_bytes - SEED", "dsa->pk_bytes", "heap-buffer-overflow"),
    ],
)
def test_a_planted_bug_in_mldsa_is_caught(right, wrong, report, tmp_path):
    with pytest.raises(AssertionError, match=report):
        check_hints(planted(LIBRARIES, "verify.c", right, wrong, tmp_path), QUICK)
