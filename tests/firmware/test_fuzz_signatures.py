"""Signatures and SHA-2 on the host, under the sanitizers. See native/fuzz_signatures.c."""

from collections import Counter

import pytest

from litegf.gateware.mpint import Mpint
from litegf.soc.firmware import SOURCES
from tests.firmware.native.build import (
    GCC,
    HERE,
    SANITIZED,
    compile_for_host,
    planted,
    run_sanitized,
)
from tests.firmware.native.mpint import MODEL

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


def fuzz(sources, first, count):
    commands = [
        [*GCC, "-c", MODEL],
        [*GCC, *SANITIZED, *sources, f"{MODEL.stem}.o", "-o", "program"],
    ]
    return run_sanitized(compile_for_host(Mpint(), commands) / "program", first, count)


@pytest.mark.parametrize(
    ("first", "count"), [(0, QUICK), pytest.param(QUICK, 30_000, marks=pytest.mark.long)]
)
def test_damaged_keys_signatures_and_messages(first, count):
    run = fuzz(CHECKED, first, count)
    assert run.returncode == 0, run.stderr.decode()
    outcomes = Counter(run.stdout.decode().splitlines())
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
    assert run.returncode != 0 and report in run.stderr.decode()
