"""CCSDS signals for the tests, made from the standard's tables, libfec and `cryptography`."""

import ctypes

import numpy as np
import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from litegf.host import libfec

MARKER = np.unpackbits(np.frombuffer(bytes.fromhex("1acffc1d"), np.uint8))
# Which symbols of each generator are sent.
PUNCTURES = {
    "1/2": ("1", "1"),
    "2/3": ("10", "11"),
    "3/4": ("101", "110"),
    "5/6": ("10101", "11010"),
    "7/8": ("1000101", "1111010"),
}
CODES = [("nasa-dsn", "1/2"), *(("ccsds", rate) for rate in PUNCTURES), ("none", "1/2")]
needs_libfec = pytest.mark.skipif(not libfec.library(), reason="install libfec-dev")


def sequence(period, length):
    if period == "none":
        return np.zeros(length, np.uint8)
    start, lags = {"255": ("ff", (1, 3, 5, 8)), "131071": ("1c71b9", (3, 17))}[period]
    bits = bits_of(bytes.fromhex(start)).tolist()
    while len(bits) < length:
        bits.append(sum(bits[-lag] for lag in lags) % 2)
    return np.array(bits[:length], np.uint8)


def bits_of(data):
    return np.unpackbits(np.frombuffer(data, np.uint8))


def block_of(frame):
    """By libfec. The frame's length gives the depth."""
    depth, parity, words = len(frame) // 223, ctypes.create_string_buffer(32), []
    for data in (frame[i::depth] for i in range(depth)):
        libfec.library().encode_rs_ccsds(data, parity, 0)
        words.append(list(data + parity.raw))
    return np.array(words, np.uint8).T.tobytes()


def marked(block, randomiser="255"):
    return np.concatenate([MARKER, bits_of(block) ^ sequence(randomiser, 8 * len(block))])


def framed(frames, randomiser="255"):
    return np.concatenate([marked(block_of(frame), randomiser) for frame in frames])


def kept(rate, bits):
    pattern = np.array([[int(each) for each in row] for row in PUNCTURES[rate]], bool).T
    return np.resize(pattern, (bits, 2)).ravel()


def convolved(bits, name="ccsds", rate="1/2"):
    if name == "none":
        return bits
    first, second = (
        np.convolve(bits, taps)[: len(bits)] % 2
        for taps in ([1, 1, 1, 1, 0, 0, 1], [1, 0, 1, 1, 0, 1, 1])
    )
    pair = [first, second ^ (rate == "1/2")]
    return np.stack(pair[:: 1 if name == "ccsds" else -1], axis=1).ravel()[kept(rate, len(bits))]


def soft(symbols, sigma=0.0, rng=None, amplitude=40):
    signal = 2.0 * symbols - 1 + (rng.normal(0, sigma, len(symbols)) if sigma else 0)
    return np.clip(np.rint(amplitude * signal), -128, 127).astype(np.int8)


def noise(rng, count, amplitude=40):
    return np.clip(np.rint(rng.normal(0, amplitude, count)), -128, 127).astype(np.int8)


def open_frame(rng, iv, size=223):
    """Header, SPI, IV and payload."""
    return rng.bytes(8) + iv.to_bytes(12, "big") + rng.bytes(size - 36)


def sealed(key, frame):
    aad = bytes([0, frame[1] & 0x0E, 0, 0, 0, 0, *frame[6:8]]) + bytes(12)
    return frame[:20] + AESGCM(key).encrypt(frame[8:20], frame[20:], aad)
