"""The typed client. test_validate.py runs the methods that have a check on the host."""

import pytest

from litegf.host.client import Client, CommandError
from tests import csidh_model


@pytest.fixture
def client(soc):
    return Client(soc)


def test_a_refusal_raises_and_the_next_operation_works(client):
    assert client.gf_mul(0x11B, 0x57, 0x83) == 0xC1 and client.cycles > 0
    for a in (-1, 1 << 32):
        with pytest.raises(CommandError, match="A"):
            client.gf_mul(0x11B, a, 1)
        assert client.cycles is None
    assert client.rs_encode("qr,n=13,k=9", bytearray(b"123456789")).hex().endswith("6567c5f6")


@pytest.mark.parametrize("code", ["", "dvb 00", "dvb#", "dvb\ninfo", "dvb,k=", ",dvb"])
def test_text_that_would_shift_the_arguments_is_refused(client, code):
    with pytest.raises(ValueError, match="can't be an argument"):
        client.rs_encode(code, b"")


def test_a_number_is_not_taken_for_bytes(client):
    with pytest.raises(TypeError):
        client.sha3(256, 3)


def test_defaults_and_names(client):
    assert client.ecdh("sect113r1", 1)[0] == 0x9D73616F35F4AB1407D73562C10F
    assert client.x25519(bytes([9] + [0] * 31)).hex().startswith("422c8e7a6227d7bc")  # RFC 7748
    assert client.fp_sub("csidh512", 0, 1).bit_length() == 511


def test_csidh(client):
    primes = [3, 5, 7]
    peer = csidh_model.action(primes, [1, 0, 0])
    expected = csidh_model.action(primes, [1, -1, 2], peer)
    assert client.csidh([1, -1, 2], peer, primes=primes) == expected
    assert client.csidh([1, -1, 2], peer, primes=primes, seed=bytes(range(32))) == expected
    keys = [client.csidh_key(bytes([byte] * 32)) for byte in (1, 2)]
    assert keys[0] != keys[1] and len(keys[0]) == 74 and set(keys[0]) == set(range(-5, 6))


def test_encoded_points(client):
    curve = "sect113r1"
    x, y = point = client.ecdh(curve, 7)
    whole, short = (client.ecdh_encode(curve, point, compress=form) for form in (False, True))
    assert whole == b"\4" + x.to_bytes(15, "big") + y.to_bytes(15, "big")
    assert short[1:] == whole[1:16] and client.ecdh_decode(curve, short) == point
    for cofactor, multiple in ((False, 35), (True, 70)):
        secret = client.ecdh_secret(curve, 5, short, cofactor=cofactor)
        assert int.from_bytes(secret, "big") == client.ecdh(curve, multiple)[0]


@pytest.mark.long
def test_hqc_and_the_self_test(client):
    client.selftest()
    pk, sk = client.hqc_keygen(1, bytes(range(32)))
    ct, ss = client.hqc_encaps(1, pk, bytes(16), bytes(range(16)))
    assert (len(pk), len(ct), len(ss)) == (2241, 4433, 32)
    assert client.hqc_decaps(1, sk, ct) == ss
