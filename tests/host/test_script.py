"""A script's files and its exit status."""

import hashlib
from random import Random
from types import SimpleNamespace

import pytest

from litegf.host.client import Client
from litegf.host.transport import script
from litegf.host.transport.shell import CommandError, Reply, Shell, command_name

KEY = bytes(range(0xA0, 0xB0))
ECHO = SimpleNamespace(command=lambda line: Reply([f"sent: {line.strip()}"]))


@pytest.fixture
def answer(tmp_path, monkeypatch, capsys):
    """The status and the output of a line, with a file `f` of these contents."""
    monkeypatch.chdir(tmp_path)

    def answer(line, contents, shell=ECHO):
        (tmp_path / "f").write_bytes(contents)
        return script.run(shell, [line]), capsys.readouterr().out.strip()

    return answer


@pytest.mark.parametrize(
    "contents",
    [
        KEY.hex().encode(),
        f"{KEY[:5].hex()}\n{KEY[5:].hex()}\n".encode(),
        f"0x{KEY.hex('_', 4).upper()}\r\n".encode("utf-8-sig"),
        f"{KEY.hex(' ')}\r\n".encode("utf-16"),
        f"# größe\n  {KEY[:8].hex(':')}:\n  {KEY[8:].hex(':')}\n".encode("latin-1"),
        ", ".join(map(hex, KEY)).encode(),
    ],
    ids=["plain", "xxd", "notepad", "powershell", "openssl", "c"],
)
def test_hexadecimal_is_taken_as_it_is_saved(answer, contents):
    assert answer("a @hex:f", contents) == (0, f"sent: a {KEY.hex()}")
    assert answer("a @BIN:'f' # @absent", contents) == (0, f"sent: a {contents.hex()}")


@pytest.mark.parametrize("contents", [KEY, b"hello\n", b"12:34", b"", bytes(1 << 16)], ids=len)
def test_a_bare_at_sign_takes_any_other_file(answer, contents):
    assert answer("a @f", contents) == (0, f"sent: a {contents.hex() or '-'}")


@pytest.mark.parametrize(
    ("word", "contents", "cause"),
    [
        ("@f", KEY.hex().encode(), "write @hex: for"),
        ("@f", b"A0 a1\r\n", "write @hex: for"),
        ("@f", "a0a1\r\n".encode("utf-8-sig"), "write @hex: for"),
        ("@f", "a0a1\r\n".encode("utf-16"), "write @hex: for"),
        ("@hex:f", KEY, "line 1 of 'f' is not hexadecimal"),
        ("@hex:f", b"a0a1\na0a", "line 2 of 'f' has an odd number"),
        ("@hex:f", b"1:2", "odd number"),
        ("@f", bytes(65537), "more than a line's 65536 bytes"),
        ("@hex:f", b"00" * 65537, "more than a line's 65536 bytes"),
        ("@hex:/dev/zero", b"", "more than a line's 65536 bytes"),
        ("@absent", b"", "No such file"),
        ("@hex:", b"", "file's name"),
        ("@.", b"", "file's name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_refused_is_not_sent_or_shown(answer, word, contents, cause):
    status, out = answer(f"a {word}", contents, shell=None)
    assert status == 1 and out.startswith("error: ") and cause in out and "a0a" not in out


@pytest.mark.long
def test_the_largest_file_that_the_manual_states_is_taken(answer, soc):
    data = Random(1).randbytes(65536)
    status, out = answer("sha3 256 @f", data, soc)
    assert status == 0 and hashlib.sha3_256(data).hexdigest() in out


@pytest.mark.parametrize("line", ["aes @f 00", "gf mul 11b 1 1 @f", "@f"])
def test_an_error_names_a_file_and_shows_none_of_it(answer, simd_soc, line):
    status, out = answer(line, KEY, simd_soc)
    assert status == 1 and "'@f" in out and "a0a1" not in out


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("failed: 0", 0),
        ("failed: 10", 1),
        ("changed: 0 3", 0),
        ("changed: 0 lost 3", 1),
        ("verdicts: -", 0),
        ("verdicts: ok ok", 0),
        *((f"verdicts: ok {verdict}", 1) for verdict in ("beyond_repair", "forged", "replayed")),
    ],
)
def test_a_lost_word_or_frame_fails_the_run_with_the_same_replies(capsys, line, status):
    shell = SimpleNamespace(command=lambda text: Reply([text, "cycles: 1"]))
    assert script.run(shell, [line, "failed: 0"]) == status
    assert capsys.readouterr().out == f"{line}\ncycles: 1\nfailed: 0\ncycles: 1\n"


@pytest.mark.parametrize(
    ("line", "name"),
    [("GF add 11b 1 2", "gf add"), ("x25519 abcdef", "x25519"), ("ecdh P-256 ab", "ecdh")],
)
def test_a_commands_name_holds_no_value(line, name):
    assert command_name(line) == name


def test_the_client_keeps_no_key(simd_soc):
    client = Client(simd_soc)
    with pytest.raises(CommandError) as caught:
        client.aes_encrypt(KEY, b"short")
    assert client.last_command == "aes encrypt"
    assert "a0a1" not in repr((vars(client), vars(simd_soc), caught.value, caught.value.reply))


class Scripted:
    """A link to firmware that answers each typed line from `replies`."""

    def __init__(self, replies):
        self._replies, self._line, self._output = replies, b"", b""
        self.close = lambda: None

    def write(self, data):
        self._line += data
        self._output += data
        if data.endswith(b"\r"):
            self._output += b"\n" + self._replies.get(self._line.strip(), b"") + b"litegf> "
            self._line = b""

    def read(self, timeout):
        output, self._output = self._output, b""
        return output


def test_a_damaged_reply_is_not_shown_with_its_values():
    shell = Shell(Scripted({b"key": b"ss; %s\r\n" % KEY.hex().encode()}))
    with pytest.raises(ConnectionError, match=r"it sent 'ss; \.\.\.'"):
        shell.command("key")


def test_firmware_without_checked_lines_is_refused():
    with pytest.raises(ConnectionError, match="doesn't take checked lines"):
        Shell(Scripted({b"info": b"cores: simd\r\n"}), checksums=True)
