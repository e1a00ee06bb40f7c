"""The form in which a program sends a line and gets its reply.

`info` says `checked_lines: 1` if the firmware takes this version. It guards against noise, not
against an attacker.

A line        The byte 0x1e, the checksum of the text as 8 hexadecimal digits, the text, and CR. It
              isn't echoed, and isn't run if the checksum differs.
Packed bytes  Seven bits to a character, highest first, with the character's top bit set. Zeros fill
              the last. A run may follow an even number of hexadecimal digits in an argument.
The reply     The usual lines, with bytes packed, then `check: ` and 8 digits. That checksum goes on
              from the line's, over every character of the reply before it, CR and LF included.
Overlap       Where `info` gives `input_buffer`, that many characters may follow the oldest line
              that is not yet answered.
"""

import re
from collections import deque
from collections.abc import Iterator

VERSION = "1"
TRAILER = b"check: "
_START = b"\x1e"
_EMPTY, _PRIME = 0x811C9DC5, 0x01000193
# A whole argument of many bytes. Its first digits stay text, for the shell's errors to quote.
_BYTES = re.compile(rb"(?i)(?<=[^,=] [0-9a-f]{4})(?:[0-9a-f]{2}){30,}(?=$| [^,=])")
_PACKED = re.compile(rb"[\x80-\xff]+")


def checksum(data: bytes, total: int = _EMPTY) -> int:
    """32-bit FNV-1a."""
    for byte in data:
        total = (total ^ byte) * _PRIME & 0xFFFF_FFFF
    return total


def frame(line: bytes) -> tuple[bytes, int]:
    """What to send for a line, and the checksum that its reply's goes on from."""
    body = _BYTES.sub(_pack, line)
    total = checksum(body)
    return b"%s%08x%s\r" % (_START, total, body), total


def unpacked(line: bytes) -> bytes:
    """A reply's line, as the shell prints it for a typed command."""
    return _PACKED.sub(_unpack, line)


class Window:
    """Frames lines, and lets out no more of them than the SoC has `room` to hold."""

    def __init__(self, lines: Iterator[bytes], room: int) -> None:
        self._lines, self._room = lines, room
        self.unanswered: deque[tuple[int, int]] = deque()  # where each ends, and its checksum
        self._unsent, self._sent = b"", 0

    def sendable(self) -> bytes:
        while self._end() < self._limit() and (line := next(self._lines, None)) is not None:
            framed, total = frame(line)
            self._unsent += framed
            self.unanswered.append((self._end(), total))
        size = self._limit() - self._sent
        data, self._unsent = self._unsent[:size], self._unsent[size:]
        self._sent += len(data)
        return data

    def answer(self) -> int:
        """Takes the oldest line as answered. Returns the checksum that its reply goes on from."""
        return self.unanswered.popleft()[1]

    def close(self) -> None:
        """Starts no more lines."""
        self._lines = iter(())

    def _end(self) -> int:
        return self._sent + len(self._unsent)

    def _limit(self) -> int:
        return (self.unanswered[0][0] if self.unanswered else self._sent) + self._room


def _pack(digits: re.Match[bytes]) -> bytes:
    bits = f"{int(digits[0], 16):0{4 * len(digits[0])}b}"
    return bytes(0x80 | int(bits[i : i + 7].ljust(7, "0"), 2) for i in range(0, len(bits), 7))


def _unpack(run: re.Match[bytes]) -> bytes:
    bits = "".join(f"{character & 0x7F:07b}" for character in run[0])
    return (int(bits, 2) >> len(bits) % 8).to_bytes(len(bits) // 8, "big").hex().encode()
