"""ML-KEM through the shell and the library, against kyber-py, OpenSSL and published answers."""

import itertools
import random

import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem

from litegf.host.client import Client, CommandError
from litegf.host.transport.arguments import octets
from tests.lattice_answers import KEMS, digest, plus, published


def check_library(soc, level, seed, m, mask, answers, skew=0):
    """`answers` are pk, sk, ct, ss, and the secret of the ciphertext plus `mask`."""
    reply = soc.command(f"recorded_mlkem {level} {skew} {octets(seed=seed, m=m, mask=mask)}")
    *values, ss, other = answers
    assert [reply.bytes(name) for name in ("pk", "sk", "ct")] == list(map(digest, values))
    assert reply.bytes() == ss + ss + other


def check_random_exchange(soc, level, rng, skew):
    seed, m, oracle = rng.randbytes(64), rng.randbytes(32), KEMS[level]
    pk, sk = oracle.key_derive(seed)
    ss, ct = oracle._encaps_internal(pk, m)
    mask = (1 << rng.randrange(8 * len(ct))).to_bytes(len(ct), "little").rstrip(b"\0")
    check_library(
        soc, level, seed, m, mask, (pk, sk, ct, ss, oracle.decaps(sk, plus(ct, mask))), skew
    )


@pytest.mark.parametrize("level", KEMS)
@pytest.mark.parametrize("count", [2, pytest.param(1000, marks=pytest.mark.long)])
def test_published_answers(soc, level, count):
    cases = list(itertools.islice(published(f"MLKEM/kat_MLKEM_{level}.rsp"), count))
    assert len(cases) == count
    for case in cases:
        answers = [case[name] for name in ("pk", "sk", "ct", "ss", "ss_n")]
        mask = plus(case["ct"], case["ct_n"])
        check_library(soc, level, case["d"] + case["z"], case["msg"], mask, answers)


@pytest.mark.parametrize(("level", "skew"), [(512, 1), (768, 2), (1024, 3)])
def test_buffers_of_any_alignment(either_soc, level, skew):
    check_random_exchange(either_soc, level, random.Random(level), skew)


def test_an_exchange_while_the_dma_engine_is_taken(soc):
    soc.command("test_lattice_dma take")
    try:
        check_random_exchange(soc, 512, random.Random(1), skew=1)
    finally:
        soc.command("test_lattice_dma release")


@pytest.mark.long_except("768")
@pytest.mark.parametrize("level", [768, 1024])
def test_exchanges_with_openssl_both_ways(soc, level):
    client, seed = Client(soc), random.Random(level).randbytes(64)
    theirs = getattr(mlkem, f"MLKEM{level}PrivateKey").from_seed_bytes(seed)
    ct, ss = client.mlkem_encaps(level, theirs.public_key())
    assert theirs.decapsulate(ct) == ss
    private, pk = client.mlkem_keygen(level)
    ss, ct = getattr(mlkem, f"MLKEM{level}PublicKey").from_public_bytes(pk).encapsulate()
    assert client.mlkem_decaps(level, private, ct) == ss


@pytest.mark.long_except("512")
@pytest.mark.parametrize("level", KEMS)
def test_a_change_in_any_part_of_a_ciphertext_is_rejected(soc, level):
    client, oracle = Client(soc), KEMS[level]
    pk, sk = oracle.key_derive(bytes(64))
    ss, ct = oracle._encaps_internal(pk, bytes(32))
    # The lowest bit of each polynomial's first coefficient, and of the very last.
    places = [256 * oracle.du * i for i in range(oracle.k + 1)] + [8 * len(ct) - oracle.dv]
    for place in places:
        changed = plus(ct, (1 << place).to_bytes(len(ct), "little"))
        assert ss != client.mlkem_decaps(level, sk, changed) == oracle.decaps(sk, changed)


def test_keys_that_fail_their_checks_are_refused(soc):
    client, oracle = Client(soc), KEMS[512]
    pk, sk = oracle.key_derive(bytes(64))

    def with_coefficient(key, place, value):
        number = int.from_bytes(key, "little") & ~(0xFFF << 12 * place) | value << 12 * place
        return number.to_bytes(len(key), "little")

    for place, value in ((0, 3329), (511, 4095)):
        with pytest.raises(CommandError, match="PK fails its check"):
            client.mlkem_encaps(512, with_coefficient(pk, place, value))
    largest = with_coefficient(pk, 511, 3328)
    ss, ct = oracle._encaps_internal(largest, bytes(32))
    assert client.mlkem_encaps(512, largest, bytes(32)) == (ct, ss)
    for place in (768, len(sk) - 33):
        with pytest.raises(CommandError, match="SK fails its check"):
            client.mlkem_decaps(512, plus(sk, bytes(place) + b"\1"), ct)

    # The standard doesn't check the private vector, but reduces it.
    ss, ct = oracle._encaps_internal(pk, bytes(32))
    values = [int.from_bytes(sk[:384], "little") >> 12 * i & 0xFFF for i in range(256)]
    place = next(i for i, value in enumerate(values) if value + 3329 < 4096)
    assert client.mlkem_decaps(512, with_coefficient(sk, place, values[place] + 3329), ct) == ss


def test_misuse_of_either_library_is_named_and_leaves_the_output_alone(soc):
    reply = soc.command("test_lattice_misuse")
    assert [v for name, v in reply.items() if name.startswith("length")] == 16 * [
        "LGF_ERROR_LENGTH"
    ]
    wanted = {
        **dict.fromkeys(("encaps", "decaps"), "LGF_MLKEM_BAD_KEY"),
        "sign": "LGF_MLDSA_BAD_KEY",
        **dict.fromkeys(("unstarted", "crossed", "twice"), "LGF_MLDSA_OUT_OF_ORDER"),
        "disturbed": "LGF_ERROR_BUSY",
        "refused": "LGF_ERROR_RANGE",
    }
    assert {name: reply[name] for name in wanted} == wanted
    assert reply.bytes("output") == digest(b"\xa5" * 2560)
    check_random_exchange(soc, 512, random.Random(2), skew=0)


@pytest.mark.long
def test_a_stream_that_is_cut_ends_in_an_error(soc):
    assert soc.command("test_lattice_starve")["result"] == "LGF_DMA_STALLED"
    check_random_exchange(soc, 512, random.Random(3), skew=0)
