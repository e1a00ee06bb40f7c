"""The client with the keys and signatures that other programs and devices write."""

import base64
import hashlib
import random
import subprocess
import textwrap

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, mldsa, rsa, utils, x25519

from litegf.gateware.catalogue.curves import CURVES, PRIME_CURVES
from litegf.host.client import Client, CommandError
from litegf.host.key_formats import keys, signatures
from litegf.host.transport.shell import Reply
from tests import openssl

MESSAGE = b"finite fields"
DIGEST = hashlib.sha256(MESSAGE).digest()
P256_KEY = ec.derive_private_key(2**255 + 5, ec.SECP256R1())
KEYS = {
    "P-256": P256_KEY,
    "secp384r1": ec.derive_private_key(7, ec.SECP384R1()),
    "SECP256K1": ec.derive_private_key(2**200, ec.SECP256K1()),
    "ed25519": ed25519.Ed25519PrivateKey.from_private_bytes(b"0" * 32),  # as DER starts
    "x25519": x25519.X25519PrivateKey.from_private_bytes(b"@" * 32),
}
CLEAR = forms.NoEncryption()


def private_file(key, encoding=forms.Encoding.PEM, form=forms.PrivateFormat.PKCS8, lock=CLEAR):
    return key.private_bytes(encoding, form, lock)


def public_file(key, encoding=forms.Encoding.PEM):
    return key.public_key().public_bytes(encoding, forms.PublicFormat.SubjectPublicKeyInfo)


def raw(key):
    if not isinstance(key, ec.EllipticCurvePrivateKey):
        return key.private_bytes_raw(), key.public_key().public_bytes_raw()
    point = key.public_key().public_bytes(forms.Encoding.X962, forms.PublicFormat.UncompressedPoint)
    return key.private_numbers().private_value, point


def private_reader(algorithm):
    return keys.secret if algorithm.endswith("25519") else keys.scalar


@pytest.mark.parametrize("algorithm", KEYS)
def test_every_form_is_read_and_written_as_cryptography_s(algorithm):
    key, read = KEYS[algorithm], private_reader(algorithm)
    private, public = raw(key)
    for form, encoding in (("der", forms.Encoding.DER), ("pem", forms.Encoding.PEM)):
        files = private_file(key, encoding), public_file(key, encoding)
        assert keys.written(algorithm, private, public, form) == files
        assert read("d", files[0], algorithm) == private
        assert keys.public("q", bytearray(files[1]), algorithm) == public
        if read is keys.scalar:
            traditional = private_file(key, encoding, forms.PrivateFormat.TraditionalOpenSSL)
            assert read("d", traditional, algorithm) == private
    both = b"A comment\n" + public_file(key) + private_file(key)
    for given in (both.replace(b"\n", b"\r\n"), both.decode()):
        assert read("d", given, algorithm) == private
        assert keys.public("q", given, algorithm) == public
    assert read("d", key, algorithm) == read("d", private, algorithm) == private
    assert keys.public("q", key.public_key(), algorithm) == keys.public("q", public, algorithm)


@pytest.mark.parametrize("curve", [*CURVES, *PRIME_CURVES], ids=lambda curve: curve.name)
def test_the_openssl_program_s_files_on_every_curve(curve):
    made = openssl.run("ecparam", "-genkey", "-name", curve.name)  # its parameters come first
    d, point = (keys.scalar("d", made, curve.name), openssl.run("pkey", "-pubout", data=made))
    pair = keys.written(curve.name, d, keys.public("q", point, curve.name), "pem")
    assert pair == (openssl.run("pkey", data=made), point)


def saved_as_text(text):
    """As editors and shells save it."""
    windows = "\ufeff" + text.replace("\n", "\r\n")
    encoded = (windows.encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be"))
    return [text, windows, text.encode(), textwrap.indent(text, "  ") + "\n\n", *encoded]


def spellings(data):
    array = textwrap.fill(" ".join(f"0x{byte:02x}," for byte in data), 48)
    texts = (
        *(
            data.hex(),
            f"0x{data.hex().upper()}\n",
            data.hex(":"),
            base64.encodebytes(data).decode(),
        ),
        f"/* Generated */\nconst unsigned char key[] = {{\n{array}\n}};\nint key_len = 91;\n",
        f"static KEY: &[u8] = &[\n{array}\n];\n",
    )
    return [data, *(saved for text in texts for saved in saved_as_text(text))]


@pytest.mark.parametrize("algorithm", KEYS)
def test_keys_that_were_saved_or_pasted_as_text(algorithm):
    key, read = KEYS[algorithm], private_reader(algorithm)
    private, public = raw(key)
    bare = private.to_bytes(key.key_size // 8, "big") if read is keys.scalar else private
    text = private_file(key).decode()
    for given in (
        *(*saved_as_text(text), text.replace("\n", " "), f"clé\n{text}".encode("latin-1")),
        *(*spellings(bare), *spellings(private_file(key, forms.Encoding.DER))),
    ):
        assert read("d", given, algorithm) == private
    for given in (*spellings(public), *spellings(public_file(key, forms.Encoding.DER))):
        assert keys.public("q", given, algorithm) == public


@pytest.mark.parametrize(
    ("algorithm", "flags"),
    [("ed25519", "-t ed25519"), ("P-256", "-t ecdsa"), ("P-384", "-t ecdsa -b 384")],
)
def test_ssh_keygen_s_files(algorithm, flags, tmp_path):
    def ssh_keygen(*arguments):
        command = ["ssh-keygen", "-f", tmp_path / "id", *arguments]
        return subprocess.run(command, capture_output=True, check=True, text=True).stdout

    ssh_keygen(*flags.split(), "-N", "", "-C", "André: laptop")
    ours, line = ((tmp_path / name).read_text() for name in ("id", "id.pub"))
    private, public = raw(forms.load_ssh_private_key(ours.encode(), None))
    for given in saved_as_text(ours):
        assert private_reader(algorithm)("d", given, algorithm) == private
    for text in (line, f'no-pty,from="a" {line}', ssh_keygen("-e")):
        assert {keys.public("q", given, algorithm) for given in saved_as_text(text)} == {public}
    ssh_keygen("-p", "-a", "1", "-N", "a passphrase")
    with pytest.raises(ValueError, match="encrypted private key, which `ssh-keygen -p`"):
        private_reader(algorithm)("d", (tmp_path / "id").read_bytes(), algorithm)


def test_the_keys_of_devices_and_other_libraries():
    point, (seed, pk) = raw(P256_KEY)[1], raw(KEYS["ed25519"])
    for header in (b"\4\x41", b"\3\x42\0"):
        assert keys.public("q", header + point, "P-256") == point
    like_der = b"\x30\x3e" + point[3:]
    assert keys.public("q", like_der, "P-256") == like_der
    assert keys.secret("seed", seed + pk, "ed25519") == seed + pk
    # RFC 5958's second version, with the public key after the private one.
    first = private_file(KEYS["ed25519"], forms.Encoding.DER)
    assert (
        keys.secret("seed", b"\x30\x51\2\1\1" + first[5:] + b"\x81\x21\0" + pk, "ed25519") == seed
    )
    for flags in (["-param_enc", "explicit"], ["-no_public"], ["-conv_form", "compressed"]):
        text = openssl.run("ec", *flags, data=private_file(P256_KEY))
        assert keys.scalar("d", text, "P-256") == raw(P256_KEY)[0]


@pytest.mark.parametrize("algorithm", KEYS)
def test_a_key_of_another_algorithm_or_kind_is_named(algorithm):
    """Ed25519's DER has as many bytes as a raw key on P-384."""
    for name, other in KEYS.items():
        held = name if name.endswith("25519") else other.curve.name
        for encoding in (forms.Encoding.DER, forms.Encoding.PEM):
            files = {
                "private": private_file(other, encoding),
                "public": public_file(other, encoding),
            }
            for wanted, read in (("private", private_reader(algorithm)), ("public", keys.public)):
                for kind in files.keys() - ({wanted} if name == algorithm else set()):
                    message = rf"^k holds a {kind} key of {held}; it must be a {wanted} key of \w+$"
                    with pytest.raises(ValueError, match=message):
                        read("k", files[kind], algorithm)


def test_any_other_file_is_named_and_not_shown(tmp_path):
    text, der = private_file(P256_KEY), private_file(P256_KEY, forms.Encoding.DER)
    lock, old = forms.BestAvailableEncryption(b"a"), forms.PrivateFormat.TraditionalOpenSSL
    factored = rsa.generate_private_key(65537, 1024)
    (tmp_path / "key").write_bytes(text)
    encrypted = "an encrypted private key, which `openssl pkey` can decrypt"
    for wrong, held in (
        (private_file(P256_KEY, lock=lock), encrypted),
        (private_file(P256_KEY, forms.Encoding.DER, lock=lock), encrypted),
        (private_file(P256_KEY, form=old, lock=lock), encrypted),
        (private_file(factored), "a private key of rsa"),
        (private_file(factored, form=old), "PEM's RSA PRIVATE KEY"),
        (public_file(factored), "a public key of rsa"),
        (ec.derive_private_key(3, ec.SECP521R1()), "a private key of secp521r1"),
        (
            openssl.run("req", "-x509", "-subj", "/CN=a", "-key", tmp_path / "key"),
            "a certificate for a public key of secp256r1",
        ),
        (openssl.run("ecparam", "-name", "P-256"), "PEM's EC PARAMETERS"),
        (text[:-40], "a key that is damaged or cut short"),
        (text[:30] + text[34:], "a damaged key"),
        (der[:-1], f"{len(der) - 1} bytes of DER that is damaged or no key"),
        (der + b"\0", f"{len(der) + 1} bytes of DER that is damaged or no key"),
        ("key.pem", "text that spells no key"),
        ("1" * 63, "text that spells no key"),
        (bytes(31), "31 bytes"),
        (b"", "0 bytes"),
    ):
        with pytest.raises(ValueError) as refusal:
            keys.scalar("d", wrong, "P-256")
        assert str(refusal.value) == f"d holds {held}; it must be a private key of secp256r1"


@pytest.mark.parametrize("pair", [(2**255 + 1, 2**256 - 256), (0x303E << 240, 5), (1, 2**200)])
def test_every_form_of_a_signature(pair):
    der, run = utils.encode_dss_signature(*pair), b"".join(n.to_bytes(32, "big") for n in pair)
    assert signatures.as_der(*pair) == der
    for given in (pair, der.ljust(64, b"\0"), *spellings(der.ljust(72, b"\0")), *spellings(run)):
        assert signatures.as_pair(given, "P-256") == pair
    for wrong in (der + b"\0\1", der[:-1], run[:-1], b"\x30\x81" + der[1:], b""):
        with pytest.raises(ValueError, match=f"signature holds {len(wrong)} bytes"):
            signatures.as_pair(wrong, "P-256")


def test_damage_raises_nothing_but_value_errors():
    rng, signature = random.Random(1), utils.encode_dss_signature(2**255, 5)
    ssh = private_file(P256_KEY, form=forms.PrivateFormat.OpenSSH)
    dsa, level = mldsa.MLDSA44PrivateKey.from_seed_bytes(bytes(range(32))), "ML-DSA-44"
    readers = {
        private_file(P256_KEY, forms.Encoding.DER): lambda der: keys.scalar("d", der, "P-256"),
        public_file(P256_KEY, forms.Encoding.DER): lambda der: keys.public("q", der, "P-256"),
        ssh: lambda text: keys.scalar("d", text, "P-256"),
        private_file(dsa, forms.Encoding.DER): lambda der: keys.lattice_secret("d", der, level),
        public_file(dsa, forms.Encoding.DER): lambda der: keys.public("q", der, level),
        signature: lambda der: signatures.as_pair(der, "P-256"),
    }
    for data, read in readers.items():
        refused = 0
        for _ in range(300):
            place = rng.randrange(1, min(len(data), rng.choice([32, 1000])))  # often in a header
            damaged = data[:place] + rng.randbytes(rng.randrange(3)) + data[place + 1 :]
            try:
                value = read(damaged)
            except ValueError as error:
                refused += 1
                assert " holds " in str(error)
            else:
                assert data is not signature or damaged.startswith(
                    utils.encode_dss_signature(*value)
                )
        assert refused > 150


class Recorder:
    """A shell that keeps its lines, and answers anything."""

    def __init__(self):
        self.lines = []

    def command(self, line):
        self.lines.append(line)
        names = ("x", "y", "pk", "sk", "ct", "ss", "result", "output", "exponents")
        return Reply([f"{name}: 00" for name in names])


@pytest.mark.parametrize(
    ("method", "arguments", "sizes"),
    [
        ("ed25519_keygen", (), [32]),
        ("x25519_keygen", (), [32]),
        ("csidh_key", (), [32]),
        ("hqc_keygen", (1,), [32]),
        ("hqc_encaps", (1, b""), [16, 16]),
        ("hqc_encaps", (5, b""), [32, 16]),
        ("drbg", (256,), [48]),
    ],
)
def test_what_is_left_out_is_drawn_afresh(method, arguments, sizes):
    shell = Recorder()
    for _ in range(2):
        random.seed(0)
        getattr(Client(shell), method)(*arguments)
    pairs = zip(*map(str.split, shell.lines), strict=True)
    assert [len(first) // 2 for first, second in pairs if first != second] == sizes


def test_drawn_scalars_fill_the_range():
    drawn = {Client(Recorder()).ec_keygen("P-256")[0] for _ in range(64)}
    assert len(drawn) == 64 and 0 < min(drawn) < 2**255 < max(drawn) < PRIME_CURVES[0].order


def test_ecdsa_and_ecdh_both_ways(soc):
    client, scheme = Client(soc), ec.ECDSA(hashes.SHA256())
    private, public = client.ec_keygen("P-256", form="pem")
    ours = forms.load_pem_public_key(public)
    ours.verify(client.ecdsa_sign("P-256", private, DIGEST), MESSAGE, scheme)
    signature = P256_KEY.sign(MESSAGE, scheme)
    client.ecdsa_verify("P-256", P256_KEY.public_key(), DIGEST, signature)
    with pytest.raises(CommandError, match="signature is wrong"):
        client.ecdsa_verify("P-256", public, DIGEST, utils.decode_dss_signature(signature))
    r, s = utils.decode_dss_signature(
        client.ecdsa_sign("P-256", 2, hashlib.sha256(b"abc").digest())
    )
    low = client.ecdsa_sign("P-256", 2, hashlib.sha256(b"abc").digest(), low_s=True)
    assert utils.decode_dss_signature(low) == (r, PRIME_CURVES[0].order - s)
    assert client.ecdh_secret("P-256", P256_KEY, public) == P256_KEY.exchange(ec.ECDH(), ours)


def test_ed25519_and_x25519_both_ways(soc):
    client, theirs = Client(soc), KEYS["ed25519"]
    private, public = client.ed25519_keygen(form="der")
    forms.load_der_public_key(public).verify(client.ed25519_sign(private, MESSAGE), MESSAGE)
    client.ed25519_verify(theirs.public_key(), MESSAGE, theirs.sign(MESSAGE))
    assert client.ed25519_keygen(b"".join(raw(theirs))) == raw(theirs)
    private, public = client.x25519_keygen()
    expected = KEYS["x25519"].exchange(x25519.X25519PublicKey.from_public_bytes(public))
    assert client.x25519(private, public_file(KEYS["x25519"])) == expected


def test_a_pair_on_a_binary_curve(soc):
    private, public = Client(soc).ec_keygen("K-163", form="pem")
    assert openssl.run("pkey", "-check", "-pubout", data=private) == b"Key is valid\n" + public
