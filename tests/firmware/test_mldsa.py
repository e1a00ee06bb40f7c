"""ML-DSA through the shell and the library, against dilithium-py, OpenSSL and published answers."""

import itertools
import random

import pytest
from cryptography.hazmat.primitives.asymmetric import mldsa

from litegf.host.client import Client, CommandError
from litegf.host.transport.arguments import octets
from tests.lattice_answers import DSAS, digest, plus, published, signed


def check_library(soc, level, seed, message, context, answers, skew=0, piece=1000):
    """`answers` are pk, sk and the deterministic signature."""
    values = octets(seed=seed, message=message, context=context)
    reply = soc.command(f"recorded_mldsa {level} {skew} {values} {piece}")
    assert [reply.bytes(name) for name in ("pk", "result", "signature")] == [*map(digest, answers)]


@pytest.mark.parametrize("level", DSAS)
@pytest.mark.parametrize("count", [1, pytest.param(100, marks=pytest.mark.long)])
def test_published_answers(soc, level, count):
    cases = list(itertools.islice(published(f"MLDSA/kat_MLDSA_{level}_det_pure.rsp"), count))
    assert len(cases) == count
    for case in cases:
        answers = case["pk"], case["sk"], case["sm"].removesuffix(case["msg"])
        check_library(soc, level, case["xi"], case["msg"], case["ctx"], answers)


@pytest.mark.long_except("cfu-44-*")
@pytest.mark.parametrize(
    ("level", "size", "context_size", "piece"),
    [(44, 300, 255, 7), (65, 0, 0, 1), (87, 900, 1, 401)],
)
def test_messages_in_pieces_of_any_alignment(either_soc, level, size, context_size, piece):
    seed, message, context = map(random.Random(level).randbytes, (32, size, context_size))
    pk, sk = DSAS[level].key_derive(seed)
    answers = pk, sk, signed(level, sk, message, context)
    check_library(either_soc, level, seed, message, context, answers, level % 3 + 1, piece)


@pytest.mark.long_except("44")
@pytest.mark.parametrize("level", DSAS)
def test_signatures_pass_to_and_from_openssl(soc, level):
    client = Client(soc)
    theirs = getattr(mldsa, f"MLDSA{level}PrivateKey").from_seed_bytes(bytes([level]) * 32)
    public = theirs.public_key()
    client.mldsa_verify(level, public, b"image", theirs.sign(b"image", b"boot"), b"boot")
    first, second = (client.mldsa_sign(level, theirs, b"image", b"boot") for _ in range(2))
    assert first != second
    public.verify(first, b"image", b"boot")


@pytest.fixture(scope="module")
def keys():
    return DSAS[44].key_derive(bytes(32))


def test_signing_is_deterministic_unless_it_is_given_random_bytes(soc, keys):
    _, sk = keys
    for hedge in (b"", bytes(range(32))):
        reply = soc.command(f"mldsa sign 44 {sk.hex()} - - {hedge.hex()}")
        assert reply.bytes("signature") == signed(44, sk, b"", random=hedge or bytes(32))


def test_a_key_with_a_coefficient_out_of_range_is_refused(soc, keys):
    _, sk = keys
    for place in (128, 128 + 8 * 96 - 3):  # in s1, and in s2
        with pytest.raises(CommandError, match="SK is malformed"):
            Client(soc).mldsa_sign(44, sk[:place] + b"\5" + sk[place + 1 :], b"", random=bytes(32))


def forgeries(signature):
    """Of ML-DSA-44. The last three have the same hints as the signature, in another form."""
    rest, hints, ends = signature[:-84], signature[-84:-4], signature[-4:]
    assert ends[0] >= 2 and ends[-1] < 80
    for place in (0, 31, 32, len(rest) - 1, len(rest)):
        yield plus(signature, bytes(place) + b"\1")
    yield rest + hints + ends[:-1] + bytes([81])
    yield rest + hints + bytes([ends[1], ends[0]]) + ends[2:]
    yield rest + hints[:-1] + b"\1" + ends
    yield rest + hints[1::-1] + hints[2:] + ends
    yield rest + hints[:1] + hints[:-1] + bytes(end + 1 for end in ends)


@pytest.mark.parametrize("step", [8, pytest.param(1, marks=pytest.mark.long)])
def test_changed_signatures_messages_and_contexts_are_refused(soc, keys, step):
    client, (pk, sk) = Client(soc), keys
    signature = signed(44, sk, b"ab", b"c")
    client.mldsa_verify(44, pk, b"ab", signature, b"c")
    cases = [(pk, b"ab", each, b"c") for each in forgeries(signature)]
    cases += [(pk, b"b", signature, b"ca"), (plus(pk, bytes(40) + b"\1"), b"ab", signature, b"c")]
    for case in cases[::step]:
        with pytest.raises(CommandError, match="the signature is wrong"):
            client.mldsa_verify(44, *case)


def with_no_secret(largest):
    """A key of all zeros, for which w is A z and anyone can sign: z is 0 but for one coefficient.
    With z = 0, a hint meets the one value whose low part is 0 at the very start of the range."""
    oracle, pk = DSAS[44], bytes(1312)
    z = oracle.M.vector([oracle.R([largest * (j == 3)]) for j in range(4)])
    hints = oracle.M.vector([oracle.R([0, 0, 1]) for _ in range(4)])
    w = (oracle._expand_matrix_from_seed(pk[:32]) @ z.to_ntt()).from_ntt()
    w1 = hints.use_hint(w, 2 * oracle.gamma_2).bit_pack_w(oracle.gamma_2)
    mu = oracle._h(oracle._h(pk, 64) + bytes(2), 64)
    return pk, oracle._pack_sig(oracle._h(mu + w1, 32), z, hints)


@pytest.mark.long_except("0-*", "130994-*")
@pytest.mark.parametrize(
    ("largest", "valid"),
    [(0, True), (130_993, True), (130_994, False), (-130_993, True), (-130_994, False)],
)
def test_verification_at_the_edges_of_z_and_of_the_hints(soc, largest, valid):
    pk, signature = with_no_secret(largest)
    assert DSAS[44].verify(pk, b"", signature) == valid
    if valid:
        Client(soc).mldsa_verify(44, pk, b"", signature)
    else:
        with pytest.raises(CommandError, match="the signature is wrong"):
            Client(soc).mldsa_verify(44, pk, b"", signature)
