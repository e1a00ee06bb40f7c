"""Key files of ML-KEM and ML-DSA, to and from `cryptography`."""

import pytest
from asn1crypto import core
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import mldsa, mlkem
from cryptography_vectors import open_vector_file

from litegf.host.client import Client, CommandError
from litegf.host.key_formats import keys, lattice
from tests.lattice_answers import DSAS, KEMS, signed

CLASSES = {
    **{f"ML-KEM-{n}": getattr(mlkem, f"MLKEM{n}PrivateKey") for n in (768, 1024)},
    **{f"ML-DSA-{n}": getattr(mldsa, f"MLDSA{n}PrivateKey") for n in DSAS},
}


def files(key, encoding):
    return (
        key.private_bytes(encoding, forms.PrivateFormat.PKCS8, forms.NoEncryption()),
        key.public_key().public_bytes(encoding, forms.PublicFormat.SubjectPublicKeyInfo),
    )


@pytest.mark.parametrize("name", CLASSES)
def test_keys_are_read_and_written_as_cryptography_does(name):
    seed = bytes(range(0x30, 0x30 + 3 * lattice.SCHEMES[name].seed, 3))
    key = CLASSES[name].from_seed_bytes(seed)
    pk = key.public_key().public_bytes_raw()
    pairs = [(key, key.public_key()), (seed, pk), (seed.hex(), pk.hex())]
    for form, encoding in (("der", forms.Encoding.DER), ("pem", forms.Encoding.PEM)):
        assert keys.written(name, seed, pk, form) == files(key, encoding)
        pairs.append(files(key, encoding))
    for private, public in pairs:
        assert keys.lattice_secret("sk", private, name) == (seed, None)
        assert keys.public("pk", public, name) == pk


@pytest.mark.parametrize("name", lattice.SCHEMES)
def test_the_sizes_are_the_standards(name):
    scheme = lattice.SCHEMES[name]
    pk, sk = (KEMS | DSAS)[int(name.rpartition("-")[2])].key_derive(bytes(scheme.seed))
    assert (len(pk), len(sk)) == (scheme.public, scheme.expanded)


def test_a_raw_key_that_happens_to_hold_a_mark_of_text_stays_raw():
    sk = b"0 AAAA".ljust(4032, b"\x88")
    assert keys.lattice_secret("sk", sk, "ML-DSA-65") == (None, sk)


def test_another_key_is_named():
    private, public = files(CLASSES["ML-DSA-44"].from_seed_bytes(bytes(32)), forms.Encoding.PEM)
    client = Client(None)
    with pytest.raises(ValueError, match="private key of ML-DSA-44; it must be a private key of"):
        client.mldsa_sign(65, private, b"")
    with pytest.raises(ValueError, match="public key of ML-DSA-44; it must be a public key of"):
        client.mlkem_encaps(768, public)
    with pytest.raises(ValueError, match="has 64 as a seed, or 2400"):
        client.mlkem_decaps(768, bytes(32), b"")
    with pytest.raises(ValueError, match="level must be 44, 65 or 87, not 3"):
        client.mldsa_keygen(3)


def test_a_published_file_without_a_seed_is_read():
    with open_vector_file("asymmetric/MLDSA/mldsa65_noseed_priv.der", "rb") as file:
        der = file.read()
    assert keys.lattice_secret("sk", der, "ML-DSA-65") == (None, der[-4032:])
    with pytest.raises(ValueError, match="no seed can be had"):
        Client(None).mldsa_keygen(65, der)


def test_a_file_with_a_seed_and_an_expanded_key_signs_only_if_they_agree(soc):
    def with_both(seed, sk):
        both = b"".join(core.OctetString(part).dump() for part in (seed, sk))
        algorithm = {"algorithm": lattice.SCHEMES["ML-DSA-44"].identifier}
        key = core.Sequence(contents=both).dump()
        return lattice.PrivateKeyInfo({"version": 0, "algorithm": algorithm, "key": key}).dump()

    _, sk = DSAS[44].key_derive(bytes(32))
    signature = Client(soc).mldsa_sign(44, with_both(bytes(32), sk), b"", random=bytes(32))
    assert signature == signed(44, sk, b"")
    with pytest.raises(ValueError, match="don't belong together"):
        Client(soc).mldsa_sign(44, with_both(b"\1" * 32, sk), b"")


def test_a_seed_in_the_place_of_an_expanded_key_is_refused():
    algorithm = {"algorithm": lattice.SCHEMES["ML-DSA-44"].identifier}
    key = core.OctetString(bytes(32)).dump()
    der = lattice.PrivateKeyInfo({"version": 0, "algorithm": algorithm, "key": key}).dump()
    with pytest.raises(ValueError, match="holds 32 bytes where ML-DSA-44 has 2560"):
        Client(None).mldsa_sign(44, der, b"")


def test_a_seed_is_expanded_in_the_command_that_uses_it(soc):
    client, lines, seed = Client(soc), [], bytes(range(64))
    client.on_command = lines.append
    pk, _ = KEMS[512].key_derive(seed)
    ss, ct = KEMS[512].encaps(pk)
    assert client.mlkem_decaps(512, seed, ct) == ss
    _, sk = DSAS[44].key_derive(seed[:32])
    assert client.mldsa_sign(44, seed[:32], b"", random=bytes(32)) == signed(44, sk, b"")
    assert [line.split()[3] for line in lines] == [seed.hex(), seed[:32].hex()]
    with pytest.raises(CommandError, match="SK has the wrong length: 64 bytes, not 2560 or 32"):
        soc.command(f"mldsa sign 44 {seed.hex()} - -")
