"""Signatures and SHA-2 on the host, under the sanitizers. See native/fuzz_signatures.c and
native/read_mldsa.c."""

import os
import subprocess
from collections import Counter
from random import Random

import pytest

from litegf.gateware.lattice import Lattice
from litegf.gateware.mpint import Mpint
from litegf.soc.firmware import SOURCES
from tests.firmware.native.build import GCC, HERE, compile_for_host
from tests.firmware.native.mpint import MODEL
from tests.lattice_answers import DSAS

QUICK = 600
CHECKED = [
    *sorted(
        path
        for name in ("curves/curve25519", "curves/prime", "fp", "hashes/sha2")
        for path in SOURCES.glob(f"lib/{name}/*.c")
    ),
    *(SOURCES / name for name in ("drivers/mpint.c", "support/secret.c", "support/words.c")),
    HERE / "fuzz_signatures.c",
]
MLDSA = [
    *(SOURCES / f"lib/mldsa/{name}.c" for name in ("message", "steps", "verify")),
    *sorted(SOURCES.glob("lib/hashes/sha3/*.c")),
    SOURCES / "support/secret.c",
    HERE / "read_mldsa.c",
]
# A position-independent program can land on the sanitizer's own addresses.
FLAGS = ["-O1", "-no-pie", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def fuzz(sources, first, count):
    commands = [[*GCC, "-c", MODEL], [*GCC, *FLAGS, *sources, f"{MODEL.stem}.o", "-o", "program"]]
    return subprocess.run(
        [compile_for_host(Mpint(), commands) / "program", str(first), str(count)],
        capture_output=True,
        text=True,
        env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"},
        timeout=3000,
    )


@pytest.mark.parametrize(
    ("first", "count"), [(0, QUICK), pytest.param(QUICK, 30_000, marks=pytest.mark.long)]
)
def test_damaged_keys_signatures_and_messages(first, count):
    run = fuzz(CHECKED, first, count)
    assert run.returncode == 0, run.stderr
    outcomes = Counter(run.stdout.splitlines())
    assert set(outcomes) == {"valid", "forged", "bad point", "bad DER", "hashed", "unseeded"}
    assert outcomes.total() == count and min(outcomes.values()) > count / 100, outcomes


@pytest.mark.long
@pytest.mark.parametrize(
    ("right", "wrong", "report"),
    [
        ("if (end + 2 > der_size)", "if (end > der_size)", "heap-buffer-overflow"),
        ("!= der_size || memcmp", "> der_size || 0 * memcmp", "Assertion"),
    ],
)
def test_a_planted_bug_is_caught(right, wrong, report, tmp_path):
    run = fuzz(planted(CHECKED, "der.c", right, wrong, tmp_path), 0, 10_000)
    assert run.returncode != 0 and report in run.stderr


def planted(sources, name, right, wrong, folder):
    (source,) = (path for path in sources if path.name == name)
    assert source.read_text().count(right) == 1
    (folder / name).write_text(source.read_text().replace(right, wrong))
    return [folder / name if path == source else path for path in sources]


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
    only_what_is_used = ["-ffunction-sections", "-Wl,--gc-sections"]
    command = [*GCC, *FLAGS, *only_what_is_used, *sources, "-o", "program"]
    run = subprocess.run(
        [compile_for_host(Lattice(), [command]) / "program"],
        input=b"".join(bytes([level]) + hints for level, hints in cases),
        capture_output=True,
        env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"},
        timeout=3000,
    )
    assert run.returncode == 0, run.stderr.decode()
    read = run.stdout.decode().splitlines()
    for (level, hints), ours in zip(cases, read, strict=True):
        assert ours == as_dilithium_py_reads(DSAS[level], hints), f"misread: {hints.hex()}"
    assert count / 4 < read.count("refused") < 3 * count / 4


@pytest.mark.parametrize("count", [QUICK, pytest.param(30_000, marks=pytest.mark.long)])
def test_mldsa_s_hints_are_read_as_dilithium_py_does(count):
    check_hints(MLDSA, count)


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
        check_hints(planted(MLDSA, "verify.c", right, wrong, tmp_path), QUICK)
