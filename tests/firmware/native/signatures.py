"""Calls to the libraries of curves, signatures and SHA-2 on the host. An error raises."""

import ctypes
from ctypes import c_size_t, c_void_p

from tests.firmware.native.mpint import LibraryError, library

UNTOUCHED = b"\xa5"


def call(name, *arguments):
    """Each int goes as a size_t, which also serves an enum."""
    widened = (c_size_t(value) if isinstance(value, int) else value for value in arguments)
    outcome = getattr(library(), f"lgf_{name}")(*widened)
    if outcome < 0:
        raise LibraryError(outcome)
    return outcome


def sized(*strings):
    return [part for string in strings for part in (string, len(string or b""))]


def filled(size, name, before, *after):
    """What a call writes to the buffer that follows the arguments `before`."""
    buffer = ctypes.create_string_buffer(UNTOUCHED * (size + 1), size + 1)
    try:
        call(name, *before, buffer, *after)
    except LibraryError:
        assert buffer.raw == UNTOUCHED * (size + 1), "a call that failed wrote its output"
        raise
    assert buffer.raw[size:] == UNTOUCHED
    return buffer.raw[:size]


def state():
    """Room for any of the libraries' structures."""
    return (ctypes.c_uint64 * 128)()


def error_of(function, *arguments):
    """0 if there is none."""
    try:
        function(*arguments)
    except LibraryError as error:
        return error.args[0]
    return 0


class Ec:
    def __init__(self, curve):
        find = library().lgf_ec_find
        find.restype = c_void_p
        self.size, self._curve = curve.size, [c_void_p(find(curve.name.encode()))]

    def _scalar(self, d):
        return d if isinstance(d, bytes) else d.to_bytes(self.size, "big")

    def multiply(self, d, point=None):
        return filled(1 + 2 * self.size, "ec_multiply", self._curve, *sized(self._scalar(d), point))

    def secret(self, d, point):
        return filled(self.size, "ec_secret", self._curve, *sized(self._scalar(d), point))

    def convert(self, point, *, compress=False):
        size = 1 + (1 if compress else 2) * self.size
        return filled(size, "ec_convert_vartime", self._curve, int(compress), *sized(point))

    def sign(self, d, digest):
        return filled(2 * self.size, "ecdsa_sign", self._curve, *sized(self._scalar(d), digest))

    def lower_s(self, signature):
        buffer = ctypes.create_string_buffer(signature, len(signature))
        call("ecdsa_lower_s", *self._curve, buffer)
        return buffer.raw

    def verify(self, signature, point, digest):
        call("ecdsa_verify_vartime", *self._curve, *sized(signature, point, digest))

    def to_der(self, signature):
        der = ctypes.create_string_buffer(2 * self.size + 8)
        size = call("ecdsa_to_der_vartime", *self._curve, der, signature)
        return der.raw[:size]

    def from_der(self, der):
        return filled(2 * self.size, "ecdsa_from_der_vartime", self._curve, *sized(der))


def ed25519_sign(seed, message):
    """The public key and the signature, which both ways of signing must agree on."""
    key, public_key = state(), ctypes.create_string_buffer(32)
    call("ed25519_init", key, seed)
    signature = filled(64, "ed25519_sign", [key], *sized(message))
    assert filled(64, "ed25519_sign_with_seed", [seed, public_key], *sized(message)) == signature
    assert public_key.raw == bytes(key)[:32]
    return public_key.raw, signature


def ed25519_verify(public_key, signature, message):
    call("ed25519_verify_vartime", public_key, signature, *sized(message))
