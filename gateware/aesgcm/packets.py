"""What travels on the streams: a command and its parts go in; results and a verdict come out."""

from enum import IntEnum

from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.stream import Stream

WORD_BYTES = WORD_BITS // 8
BLOCK_WORDS = 4
BLOCK_BYTES = BLOCK_WORDS * WORD_BYTES
KEY_SIZES = (16, 24, 32)
TAG_SIZES = (4, 8, 12, 13, 14, 15, 16)
USUAL_IV_SIZE = 12

SINK = Stream("sink", In, WORD_BITS, "A command, then its parts")
SOURCE = Stream(
    "source", Out, WORD_BITS, "The results, then a verdict", (("keep", WORD_BYTES), ("failed", 1))
)

BLOCK_BITS = 8 * BLOCK_BYTES
VERDICT_BITS = 3
WIDE_SINK = Stream(
    "wide_sink",
    In,
    BLOCK_BITS,
    "Associated data, then text",
    (
        ("tag", BLOCK_BITS),
        ("iv", 8 * USUAL_IV_SIZE),
        ("aad_size", WORD_BITS),
        ("text_size", WORD_BITS),
        ("tag_size", 8),
        ("command", 8),
    ),
)
WIDE_SOURCE = Stream(
    "wide_source",
    Out,
    BLOCK_BITS,
    "Text",
    (("keep", BLOCK_BYTES), ("tag", BLOCK_BITS), ("verdict", VERDICT_BITS), ("failed", 1)),
)
WIDE_STREAMS = (WIDE_SINK, WIDE_SOURCE)


class Command(IntEnum):
    """A packet's first word. Its parts follow: each is a size in bytes, and then those bytes."""

    KEY = 1  # the key, or an empty part to wipe it
    SEAL = 2  # IV, associated data, plaintext, and the tag's size alone
    OPEN = 3  # IV, associated data, ciphertext, tag; no plaintext leaves unless that is right
    VERIFY = 4  # as OPEN, but gives only the verdict
    CTR = 5  # the first counter block, text
    PIECE = 6  # as SEAL, from a counter block; gives the running hash in place of a tag
    OPEN_UNCHECKED = 7  # as OPEN, but plaintext leaves ahead of the verdict, a forgery's too


class Verdict(IntEnum):
    """An answer's last word. None is 0, so that silence can't pass for success."""

    DONE = 1
    FORGED = 2
    MALFORMED = 3
    NO_KEY = 4
    TOO_LONG = 5


def packet(command: Command, *parts: bytes | int) -> list[int]:
    """The words of a packet. A number stands for a size with no bytes after it, as a seal's tag."""
    words = [int(command)]
    for part in parts:
        if isinstance(part, int):
            words.append(part)
        else:
            starts = range(0, len(part), WORD_BYTES)
            words += [
                len(part),
                *(int.from_bytes(part[i : i + WORD_BYTES], "little") for i in starts),
            ]
    return words


def wide_message(
    command: Command, iv: bytes, aad: bytes, text: bytes, tag: bytes | int
) -> list[int]:
    """The payloads of a message for `wide_sink`. For a seal, `tag` is the tag's size."""
    if len(iv) != USUAL_IV_SIZE:
        raise ValueError(f"the IV has {len(iv)} bytes; on wide_sink it must have {USUAL_IV_SIZE}")
    tag = bytes(tag)
    if len(tag) > BLOCK_BYTES:
        raise ValueError(f"the tag has {len(tag)} bytes; it can have at most {BLOCK_BYTES}")
    blocks = [
        int.from_bytes(part[i : i + BLOCK_BYTES], "little")
        for part in (aad, text)
        for i in range(0, len(part), BLOCK_BYTES)
    ] or [0]
    beside = {
        "tag": int.from_bytes(tag, "little"),
        "iv": int.from_bytes(iv, "little"),
        "aad_size": len(aad),
        "text_size": len(text),
        "tag_size": len(tag),
        "command": int(command),
    }
    return WIDE_SINK.packet(blocks, **{name: [each] * len(blocks) for name, each in beside.items()})
