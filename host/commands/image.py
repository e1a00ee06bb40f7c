"""Sign an MCUboot image with ML-DSA, or write the policy that a loader holds."""

import argparse
import os
import re
from pathlib import Path

from cryptography.hazmat.primitives import serialization as forms

from litegf.host import user_files
from litegf.host.image.keys import MLDSA_KEYS, read_key
from litegf.host.image.policy import Version, policy
from litegf.host.image.signing import signed
from litegf.host.key_formats import lattice

_MOST_IMAGES = 256


def add_arguments(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", required=True)
    keygen = steps.add_parser("keygen", help="make a private key of ML-DSA")
    keygen.add_argument("key", type=Path, metavar="KEY", help="a new file, in PEM")
    keygen.add_argument("--level", type=int, default=65, help="44, 65 or 87 [%(default)s]")
    keygen.set_defaults(work=_keygen)

    sign = steps.add_parser("sign", help="add its signature to an image from `imgtool sign`")
    sign.add_argument("key", type=Path, metavar="KEY")
    user_files.add_arguments(sign)
    sign.set_defaults(work=_sign)

    floors = steps.add_parser("policy", help="print a public key and the floors, as C")
    floors.add_argument("key", type=Path, metavar="KEY", help="of P-256, Ed25519 or ML-DSA")
    floors.add_argument("--min-version", default="0", metavar="VERSION", help="such as 1.2.3")
    floors.add_argument("--min-security-counter", default="0", metavar="N")
    floors.add_argument(
        "--installed",
        action="append",
        default=[],
        metavar="N=VERSION",
        help="an image that others may depend on",
    )
    floors.set_defaults(work=_policy)


def run(args: argparse.Namespace) -> int:
    args.work(args)
    return 0


def _keygen(args: argparse.Namespace) -> None:
    key = MLDSA_KEYS[lattice.named("ML-DSA", args.level)][0].generate()
    pem = key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption())
    # Not even a key that LiteGF wrote may be replaced.
    with open(args.key, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(pem)


def _sign(args: argparse.Namespace) -> None:
    key = read_key(args.key)
    user_files.checked_size(args.input, args.output)
    with user_files.reading(args.input) as source:
        result = signed(source.read(), key)
    with user_files.writing(args.output, [args.input]) as target:
        user_files.write(target, result)


def _policy(args: argparse.Namespace) -> None:
    installed: dict[int, Version] = {}
    for text in args.installed:
        found = re.fullmatch(r"\s*(\d+)\s*=(.*)", text)
        if not found or int(found[1]) >= _MOST_IMAGES or int(found[1]) in installed:
            raise ValueError(f"--installed takes N=VERSION, once for each N to 255, not {text!r}")
        installed[int(found[1])] = Version.parse(found[2])
    counter = args.min_security_counter.strip().lower()
    if not re.fullmatch(r"0x[0-9a-f]+|\d+", counter):
        raise ValueError(f"--min-security-counter takes a whole number, not {counter!r}")
    floors = Version.parse(args.min_version), int(counter, 16 if "x" in counter else 10)
    print(policy(read_key(args.key), *floors, installed), end="")
