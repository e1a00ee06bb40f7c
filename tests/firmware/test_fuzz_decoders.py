"""The decoders on the host, under the sanitizers. native/fuzz_*.c hold the properties."""

import re
from collections import Counter

import pytest

from tests.firmware.native.sanitized import DECODERS

QUICK = 20_000
# Their words are far longer, so they try so many times fewer.
SLOWER = dict.fromkeys(["rs16", "wide_bch", "nand"], 10)
_BOUNDED = {"bad parameters", "bad input", "corrected", "uncorrectable", "another codeword"}
OUTCOMES = {
    "rs": _BOUNDED,
    "bch": _BOUNDED,
    "rs16": _BOUNDED,
    "wide_bch": _BOUNDED,
    "nand": _BOUNDED | {"blank"},
    "hqc_rm": {"corrected", "nearest codeword", "tie"},
    "hqc_rs": {"corrected", "uncorrectable"},
    "fec": {"bad input", "encoded", "corrected", "uncorrectable"},
}


@pytest.mark.parametrize("decoder", OUTCOMES)
@pytest.mark.parametrize(
    ("first", "count"), [(0, QUICK), pytest.param(QUICK, 1_000_000, marks=pytest.mark.long)]
)
def test_random_codes_and_words(decoder, first, count):
    count //= SLOWER.get(decoder, 1)
    run = DECODERS.run(decoder, first, count)
    assert run.returncode == 0, run.stderr.decode()
    outcomes = Counter(run.stdout.decode().splitlines())
    assert outcomes.total() == count and set(outcomes) == OUTCOMES[decoder]
    assert min(outcomes.values()) > count / 100, outcomes


@pytest.mark.parametrize(
    ("decoder", "source", "right", "wrong", "report"),
    [
        ("rs", "codes/narrow/rs", " && in_bounds", " && (in_bounds || 1)", "heap-buffer-overflow"),
        (
            "rs",
            "codes/narrow/rs",
            "count + erasure_count ||",
            "count + erasure_count + 1 ||",
            "violated",
        ),
        ("bch", "codes/narrow/bch", "w + 1 < words ?", "w < words ?", "buffer-overflow"),
        (
            "bch",
            "codes/narrow/bch",
            "high << 1 << (31 - shift)",
            "high << (32 - shift)",
            "shift exponent",
        ),
        ("rs", "codes/rs", "if (bare.bytes[i])", "if (0)", "violated"),
        ("bch", "codes/bch", "allowed -= p->even", "allowed -= 0 & p->even", "violated"),
        ("nand", "codes/nand", "errors++;", "errors += 0;", "violated"),
        ("fec", "../drivers/fec", "last <= parity", "last < parity", "violated"),
        ("rs16", "codes/rs16", "if (!slopes[i])", "if (0)", "violated"),
        (
            "wide_bch",
            "codes/wide/binary_errors",
            "    return !count;",
            "    return true;",
            "violated",
        ),
        ("nand", "codes/nand", "&= ~0u >> -bits % 32", "&= ~0u", "violated"),
        (
            "wide_bch",
            "codes/wide/polynomials",
            "- degree > most)",
            "- degree > most + 1)",
            "ERROR|violated",
        ),
        ("hqc_rm", "hqc/reed_muller", "best += 2 * bit;", "best += 2 * bit - !!bit;", "violated"),
        (
            "hqc_rs",
            "hqc/reed_solomon",
            "rest[MOST_WORDS]",
            "rest[MOST_WORDS - 1]",
            "out of bounds|insufficient space",
        ),
    ],
)
def test_a_planted_bug_is_caught(decoder, source, right, wrong, report, tmp_path):
    run = DECODERS.planted(f"lib/{source}.c", right, wrong, tmp_path).run(decoder, 0, QUICK)
    assert run.returncode != 0 and re.search(report, run.stderr.decode())
