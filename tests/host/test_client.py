"""The typed client. test_validate.py runs the methods that have a check on the host."""

import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from litegf.host.client import Client, CommandError
from litegf.host.transport.shell import Reply, Shell
from litegf.host.validation import csidh_model
from litegf.soc.simulator.process import SimulatorProcess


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


class Recorder:
    """A shell that keeps the line that it is given."""

    def command(self, line):
        self.line = line
        return Reply([])


def line_of(method, *arguments, **options):
    shell = Recorder()
    with suppress(KeyError):
        getattr(Client(shell), method)(*arguments, **options)
    return shell.line


@pytest.mark.parametrize(
    ("name", "method", "arguments"),
    [
        ("data", "sha3", (256, 3)),
        ("data", "sha3", (256, "abc")),
        ("data", "sha3", (256, np.uint8(3))),
        ("data", "rs_encode", ("dvb", np.array([1, 2]))),
        ("data", "rs_encode", ("dvb", np.array([True, False]))),
        ("data", "rs_encode", ("dvb", [1, 2])),
        ("code", "rs_encode", (b"dvb", b"")),
        ("erasures", "rs_decode", ("dvb", b"", [False, True])),
        ("erasures", "rs_decode", ("dvb", b"", 3)),
        ("p", "fp_mul", ("101", 1, 2)),
        ("p", "fp_mul", (101.0, 1, 2)),
        ("p", "poly_mul", ("7", 1, 2)),
        ("b", "gf_mul", (0x11B, 1, "57")),
        ("a", "gf_sqr", (0x11B, 1.5)),
        ("field", "gf2m_sqr", ("233,74,0", 1)),
        ("field", "gf2m_sqr", ((), 1)),
        ("d", "ecdh", ("K-233", b"\1")),
        ("point", "ecdh", ("K-233", 1, b"\4\1")),
        ("point", "ecdh", ("K-233", 1, (1, 2, 3))),
        ("exponents", "csidh", ({3: 1},)),
        ("exponents", "csidh", ([0.5],)),
        ("tag", "gcm_open", (b"", b"", b"", b"", None)),
    ],
)
def test_an_argument_of_another_form_is_named(name, method, arguments):
    with pytest.raises((TypeError, ValueError), match=rf"^(each of )?{name}\b"):
        line_of(method, *arguments)


def test_numpys_integers_and_arrays_of_bytes_are_taken():
    word = np.arange(6, dtype=np.uint8)[::2]
    assert line_of("rs_decode", "dvb", word, np.array([1, 2])) == "rs decode dvb 000204 1,2"
    assert line_of("gf_mul", np.int64(0x11B), np.uint8(0x57), 3) == "gf mul 11b 57 3"


@pytest.mark.parametrize(
    ("method", "short", "long"),
    [
        ("ecdh", ("K-571", 1), ("K-571", 1 << 568)),
        ("ecdh_secret", ("K-233", 1, b"\2"), ("K-233", 1 << 230, b"\2")),
        ("csidh", ([1],), ([-5] * 74,)),
        ("fp_mul", ("csidh512", 1, 0), ("csidh512", 1 << 510, 1 << 510)),
        ("fp_add", (257, 1, 0), (257, 256, 256)),
        ("gf2m_mul", ((233, 74, 0), 1, 0), ((233, 74, 0), 1 << 232, 1 << 232)),
        ("gf2m_reduce", ((233, 74, 0), 1), ((233, 74, 0), 1 << 464)),
        ("poly_mul", (101, 1, 0), (101, 1 << 100, 1 << 100)),
        ("poly_inv", (101, 1), (101, 1 << 100)),
    ],
)
def test_a_lines_length_does_not_depend_on_its_secret(method, short, long):
    assert len(line_of(method, *short)) == len(line_of(method, *long))


@pytest.mark.parametrize("timeout", [0, -1, math.nan, "5"])
def test_a_bad_timeout_is_refused_before_anything_is_built_or_opened(timeout, tmp_path):
    with pytest.raises((TypeError, ValueError), match="timeout must be"):
        Client.simulate(timeout=timeout)
    with pytest.raises((TypeError, ValueError), match="timeout must be"):
        Client.open(tmp_path / "absent", timeout=timeout)


def test_threads_may_share_a_client(small_simulator):
    with Client(Shell(SimulatorProcess(small_simulator))) as client, ThreadPoolExecutor(8) as pool:
        sums = pool.map(lambda a: client.gf_add(0x11B, a, 0xFF), range(64))
        assert list(sums) == [a ^ 0xFF for a in range(64)]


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
