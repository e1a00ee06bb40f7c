"""Packets for `aesgcm`, each with the answer that OpenSSL says is right."""

from typing import NamedTuple

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from litegf.gateware.aesgcm import Command, Verdict, packet
from litegf.gateware.aesgcm.packets import KEY_SIZES, SINK, SOURCE, TAG_SIZES


class Case(NamedTuple):
    words: list[int]
    results: tuple[bytes, ...] = ()
    verdict: Verdict = Verdict.DONE

    @property
    def answer(self):
        """The payloads, with every field."""
        pieces = [part[i : i + 4] for part in self.results for i in range(0, len(part), 4)]
        return SOURCE.packet(
            [*(int.from_bytes(piece, "little") for piece in pieces), self.verdict],
            keep=[*((1 << len(piece)) - 1 for piece in pieces), 0],
            failed=[0] * len(pieces) + [self.verdict != Verdict.DONE],
        )


def run(bench, cases, **options):
    """Sends them back to back, and checks every answer."""
    sent = [payload for case in cases for payload in SINK.packet(case.words)]
    wanted = [payload for case in cases for payload in case.answer]
    moved = bench.exchange({"sink": sent}, {"source": len(wanted)}, **options)
    got = iter(moved["source"].payloads)
    for number, case in enumerate(cases):
        answer = case.answer
        assert [next(got) for _ in answer] == answer, (number, case)
    return moved


def sealed(key, iv, aad, text):
    encryptor = Cipher(algorithms.AES(key), modes.GCM(iv)).encryptor()
    encryptor.authenticate_additional_data(aad)
    return encryptor.update(text) + encryptor.finalize(), encryptor.tag


def set_key(key):
    return Case(packet(Command.KEY, key))


def seal(key, iv, aad, text, tag_size=16):
    ciphertext, tag = sealed(key, iv, aad, text)
    return Case(packet(Command.SEAL, iv, aad, text, tag_size), (ciphertext, tag[:tag_size]))


def to_open(key, iv, aad, text, flip, command):
    """The ciphertext, the tag with bit `flip` made wrong, whether the text is kept back, and the
    verdict."""
    ciphertext, tag = sealed(key, iv, aad, text)
    if flip is not None:
        tag = (int.from_bytes(tag, "little") ^ 1 << flip).to_bytes(16, "little")
    silent = command == Command.VERIFY or (command == Command.OPEN and flip is not None)
    return ciphertext, tag, silent, Verdict.DONE if flip is None else Verdict.FORGED


def opening(key, iv, aad, text, tag_size=16, *, flip=None, command=Command.OPEN):
    ciphertext, tag, silent, verdict = to_open(key, iv, aad, text, flip, command)
    words = packet(command, iv, aad, ciphertext, tag[:tag_size])
    return Case(words, () if silent else (text,), verdict)


def ctr(key, counter, text):
    result = Cipher(algorithms.AES(key), modes.CTR(counter)).encryptor().update(text)
    return Case(packet(Command.CTR, counter, text), (result,))


def random_cases(rng, count):
    key = rng.randbytes(rng.choice(KEY_SIZES))
    cases = [set_key(key)]
    for _ in range(count):
        iv = rng.randbytes(rng.choice([12, rng.randint(8, 40)]))
        aad, text = (rng.randbytes(rng.choice([0, 16, rng.randrange(65)])) for _ in range(2))
        message = (key, iv, aad, text, tag_size := rng.choice(TAG_SIZES))
        flip = rng.choice([None, rng.randrange(8 * tag_size)])
        choices = [
            seal(*message),
            opening(*message, flip=flip),
            opening(*message, flip=flip, command=Command.VERIFY),
            opening(*message, flip=flip, command=Command.OPEN_UNCHECKED),
            ctr(key, rng.randbytes(16), text),
        ]
        cases.append(rng.choice(choices))
    return cases


def check_messages(bench, rng):
    run(bench, random_cases(rng, 6), stall=0.2, seed=rng.getrandbits(32))
