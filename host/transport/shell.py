"""Talks to the firmware's shell, in the simulator or over a serial port."""

import math
import re
import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from numbers import Real
from typing import Protocol

from litegf.host.transport import checked

PROMPT = b"litegf> "
_BIOS_PROMPT = re.compile(rb"litex(?:\x1b\[0m)?> $")
CANCEL = b"\x03"
# The shell's echo acknowledges each piece, and its receive buffer holds several.
CHUNK = 256
# Every build takes a line of this length, and none prints one of that.
_SHORT_LINE, _ENDLESS_LINE = 2048, 1 << 20
# Seconds between greetings, and between looks at whether another thread has closed the shell.
_PAUSE = 0.5
# The prompt follows a reply's checksum at once.
_PROMPT_SECONDS = 30.0
# A second word that could be a value is no part of a command's name, since it may be a key.
_NAME = re.compile(r"\S*(?:\s+(?:add|(?=[a-z]*[g-wyz])[a-z]+)(?!\S))?")
# A number, a list or packed bytes.
_VALUE = re.compile(rb"(?i)[-+,0-9a-f\x80-\xff]{4,}")


class Link(Protocol):
    def read(self, timeout: float) -> bytes:
        """What has arrived; nothing only after `timeout` seconds."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class CommandError(Exception):
    """The shell answered with `error:`. The next command works as usual."""

    def __init__(self, cause: str, reply: "Reply | None" = None) -> None:
        super().__init__(cause)
        self.reply = reply or Reply([f"error: {cause}"])


class Reply(dict[str, str]):
    """A command's `name: value` lines."""

    def __init__(self, lines: list[str]) -> None:
        pairs = (line.partition(":") for line in lines)
        super().__init__((name, value.strip()) for name, _, value in pairs)
        self.lines = lines

    @property
    def cycles(self) -> int:
        return int(self["cycles"])

    @property
    def lost_data(self) -> bool:
        """Whether a command that goes on past a bad word or frame has met one."""
        return (
            self.get("failed", "0") != "0"
            or "lost" in self.get("changed", "").split()
            or bool(set(self.get("verdicts", "").split()) - {"ok", "-"})
        )

    def number(self, name: str = "result") -> int:
        return int(self[name], 16)

    def bytes(self, name: str = "result") -> bytes:
        return bytes.fromhex(self[name].removeprefix("-"))


def print_progress(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def seconds(timeout: float | None) -> float:
    """Checks a time-out. None is no limit."""
    if timeout is None:
        return math.inf
    if not isinstance(timeout, Real):
        raise TypeError(f"timeout must be a number of seconds or None, not {timeout!r}")
    if not timeout > 0:
        raise ValueError(f"timeout must be more than 0 seconds, not {timeout}")
    return float(timeout) if timeout < sys.float_info.max else math.inf


def bare(line: str) -> str:
    """The line without its comment, or a prompt that was pasted with it."""
    return re.sub(rf"(?i)^(\s*{PROMPT.decode().strip()})+", "", line.partition("#")[0]).strip()


def command_name(line: str) -> str:
    """Such as "aes encrypt", without any value."""
    return _NAME.findall(bare(line).lower())[0]


class Shell:
    """Owns `link`. `timeout` is the longest silence, in seconds, that a command may keep; None
    is no limit. Threads that share a shell take turns. With `checksums`, lines and replies are
    packed and checked; without, they are typed as a person would.

    After a TimeoutError or a ConnectionError, replies can't be matched to commands, so every
    later command raises ConnectionError.
    """

    def __init__(
        self,
        link: Link,
        *,
        timeout: float | None = 600.0,
        on_progress: Callable[[str], None] = print_progress,
        checksums: bool = False,
    ) -> None:
        self._checksums = False
        self.timeout = timeout
        self._link = link
        self.on_progress = on_progress
        self._received = bytearray()
        self._in_step = self._closed = False
        self._turn = threading.RLock()
        try:
            self._synchronise()
            if checksums and self._info and self._info.get("checked_lines") != checked.VERSION:
                raise ConnectionError("this firmware doesn't take checked lines: load a new build")
            self._checksums = checksums
        except BaseException:
            link.close()
            raise

    def __enter__(self) -> "Shell":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """A command that another thread is waiting for raises ConnectionError."""
        was_closed, self._closed = self._closed, True
        with self._turn:
            if not was_closed:
                self._link.close()

    def command(self, line: str) -> Reply:
        """Runs one command. Raises CommandError if it fails."""
        with self._turn:
            return self._command(_plain(line))

    def commands(self, lines: Iterable[str]) -> Iterator[Reply]:
        """As `command` for each, but on a serial line the next are sent while the SoC works. A few
        may therefore run after one that fails. Take every reply."""
        with self._turn:
            if self._checksums and (room := int(self._info.get("input_buffer", 0))):
                yield from self._overlapped(map(_plain, lines), room)
            else:
                yield from map(self.command, lines)

    @property
    def fixed_info(self) -> dict[str, str]:
        """The first reply to `info`, for the sizes and settings that never change."""
        return self._info or self.command("info")  # which raises, if the firmware omits it

    def command_names(self) -> list[str]:
        """Those that this firmware can run."""
        listed = self.command("help").items()
        unusable = ("core)", "(omitted)")
        return [
            n for n, text in listed if n not in ("group", "keys") and not text.endswith(unusable)
        ]

    def _overlapped(self, lines: Iterator[bytes], room: int) -> Iterator[Reply]:
        self._require_in_step()
        self._in_step = False
        window = checked.Window(lines, room)
        self._link.write(window.sendable())
        failure = None
        while window.unanswered:
            reply = Reply(self._read_checked(window.answer()))
            if "error" in reply and not failure:
                failure = CommandError(reply["error"], reply)
                window.close()
            self._link.write(window.sendable())
            if not failure:
                yield reply
        self._in_step = True
        if failure:
            raise failure

    def _require_in_step(self) -> None:
        self._require_open()
        if not self._in_step:
            raise ConnectionError("an earlier command was cut short: connect again")

    def _command(self, data: bytes) -> Reply:
        self._require_in_step()
        # Sending a line of megabytes, to hear the same from the shell, would take many minutes.
        if len(data) > _SHORT_LINE and self._line_limit and len(data) > self._line_limit:
            raise CommandError(f"line too long: the limit is {self._line_limit} characters")
        self._in_step = False
        if data.lower() == b"reboot":
            reply = Reply(self._reboot())
        else:
            reply = Reply(self._exchange_checked(data) if self._checksums else self._type(data))
        self._in_step = True
        if "error" in reply:
            raise CommandError(reply["error"], reply)
        return reply

    @cached_property
    def _info(self) -> dict[str, str]:
        try:
            return self.command("info")
        except CommandError:  # the firmware omits it
            return {}

    @property
    def _line_limit(self) -> int:
        return int(self._info.get("line_limit", 0))

    def _type(self, data: bytes) -> list[str]:
        for start in range(0, len(data), CHUNK):
            self._send(data[start : start + CHUNK], echo=data[start : start + CHUNK])
        self._send(b"\r", echo=b"\r\n")
        lines: list[str] = []
        while (line := self._read_line()) is not None:
            self._sort(line, lines)
        return lines

    def _exchange_checked(self, data: bytes) -> list[str]:
        frame, total = checked.frame(data)
        self._link.write(frame)
        return self._read_checked(total)

    def _read_checked(self, total: int) -> list[str]:
        lines: list[str] = []
        while (line := self._read_line()) is not None and not line.startswith(checked.TRAILER):
            total = checked.checksum(line + b"\r\n", total)
            self._sort(checked.unpacked(line), lines)
        if line == b"%s%08x" % (checked.TRAILER, total):
            with suppress(TimeoutError):
                if self._take(PROMPT, _PROMPT_SECONDS):
                    return lines
        raise ConnectionError("a checksum differs: the SoC reset, or the line is faulty")

    def _reboot(self) -> list[str]:
        """A banner comes in place of a reply. Its errors are the self-test's."""
        self._send(b"reboot\r", echo=b"reboot\r\n")
        while not self._received.endswith(PROMPT):
            if _BIOS_PROMPT.search(self._received):
                raise ConnectionError("the SoC has started its BIOS: load the shell again")
            self._receive()
        lines = self._received.decode(errors="replace").splitlines()
        self._received.clear()
        return [line for line in lines if line.startswith("error: ")]

    def _synchronise(self) -> None:
        """Skips a banner, old output and a half-typed line."""
        # A board that is still starting loses what it is sent, so the greeting is repeated.
        if self._greet(every=_PAUSE) > 1:
            # Answers to the repeats may yet come, and the answer to a new greeting follows them.
            self._greet(every=math.inf)
        self._received.clear()
        self._in_step = True

    def _greet(self, *, every: float) -> int:
        """Sends a comment until its echo and a prompt come back. Returns how often it did."""
        marker = f"# {secrets.token_hex(6)}".encode()
        limit, start, sent = seconds(self.timeout), time.monotonic(), 0
        due = start
        while marker + b"\r\n" + PROMPT not in self._received:
            now = time.monotonic()
            if now - start > limit:
                if not self._received:
                    raise self._silence()
                raise TimeoutError(f"there has been output, but no prompt, for {limit:g} s")
            if now >= due:
                self._link.write(CANCEL + marker + b"\r")
                sent, due = sent + 1, now + every
            del self._received[:-CHUNK]
            self._received += self._link.read(min(limit, _PAUSE))
        return sent

    def _send(self, data: bytes, *, echo: bytes) -> None:
        self._link.write(data)
        if not self._take(echo):
            # Nothing must be left for a later newline to run.
            self._link.write(CANCEL)
            raise ConnectionError("the shell's echo differs: the SoC reset, or the line is faulty")

    def _take(self, expected: bytes, limit: float = math.inf) -> bool:
        """Whether that is what comes next."""
        while len(self._received) < len(expected) and expected.startswith(self._received):
            self._receive(limit)
        if came := self._received.startswith(expected):
            del self._received[: len(expected)]
        return came

    def _read_line(self) -> bytes | None:
        """The reply's next line, or None at the prompt."""
        while b"\r\n" not in self._received:
            if self._received == PROMPT:
                self._received.clear()
                return None
            if self._received.endswith(PROMPT):
                raise _faulty(self._received)
            self._receive()
        line, _, self._received = self._received.partition(b"\r\n")
        return bytes(line)

    def _sort(self, raw: bytes, lines: list[str]) -> None:
        line = raw.decode(errors="replace")
        if line.startswith("#"):
            self.on_progress(line)
        elif re.match(r"[\w .-]+: ", line):
            lines.append(line)
        else:
            raise _faulty(raw)

    def _receive(self, limit: float = math.inf) -> None:
        left = min(seconds(self.timeout), limit)
        while not (data := self._link.read(min(left, _PAUSE))):
            self._require_open()
            left -= _PAUSE
            if left <= 0:
                raise self._silence()
        self._require_open()
        self._received += data
        if len(self._received) > _ENDLESS_LINE:
            raise ConnectionError("the SoC or the line is faulty: its reply has no end")

    def _silence(self) -> TimeoutError:
        return TimeoutError(f"the shell has been silent for {seconds(self.timeout):g} s")

    def _require_open(self) -> None:
        if self._closed:
            raise ConnectionError("the connection has been closed")


def _faulty(sent: bytes | bytearray) -> ConnectionError:
    """What was sent may be part of a key, so its values are left out."""
    text = _VALUE.sub(b"...", sent)[:80].decode(errors="replace")
    return ConnectionError(f"the SoC reset, or the line is faulty: it sent {text!r}")


def _plain(line: str) -> bytes:
    """What to send. Nothing in it may end the line or edit it."""
    if not isinstance(line, str):
        raise TypeError(f"a command must be a str, not {type(line).__name__}")
    if re.search(r"[\r\n]", line):
        raise CommandError("a command must be a single line")
    text = " ".join(bare(line).split())
    if odd := re.search(r"[^ -~]", text):
        raise CommandError(f"the character U+{ord(odd[0]):04X} is not printable ASCII")
    return text.encode()
