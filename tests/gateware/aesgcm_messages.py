"""Messages for the wide streams of `aesgcm`, each with the answer that OpenSSL says is right."""

from typing import NamedTuple

from litegf.gateware.aesgcm import Command, Verdict, wide_message
from litegf.gateware.aesgcm.packets import KEY_SIZES, TAG_SIZES, WIDE_SOURCE
from tests.gateware import aesgcm_packets
from tests.gateware.aesgcm_packets import sealed, to_open

OPENINGS = (Command.OPEN, Command.VERIFY, Command.OPEN_UNCHECKED)


class Case(NamedTuple):
    payloads: list[int]
    text: bytes = b""
    tag: bytes = b""
    verdict: Verdict = Verdict.DONE
    cut: bool = False  # the text stops short, so the verdict comes beside none of it

    @property
    def answer(self):
        """The payloads, with every field."""
        blocks = [self.text[i : i + 16] for i in range(0, len(self.text), 16)]
        blocks += [b""] * (self.cut or not blocks)
        before = [0] * (len(blocks) - 1)
        return WIDE_SOURCE.packet(
            [int.from_bytes(block, "little") for block in blocks],
            keep=[(1 << len(block)) - 1 for block in blocks],
            tag=[*before, int.from_bytes(self.tag, "little")],
            verdict=[*before, self.verdict],
            failed=[*before, self.verdict != Verdict.DONE],
        )


def run(bench, cases, **options):
    """Sends them back to back, and checks every answer."""
    sent = [payload for case in cases for payload in case.payloads]
    answers = [case.answer for case in cases]
    moved = bench.exchange({"wide_sink": sent}, {"wide_source": sum(map(len, answers))}, **options)
    got = iter(moved["wide_source"].payloads)
    for number, answer in enumerate(answers):
        assert [next(got) for _ in answer] == answer, number
    return moved


def set_key(bench, key):
    aesgcm_packets.run(bench, [aesgcm_packets.set_key(key)])


def seal(key, iv, aad, text, tag_size=16):
    ciphertext, tag = sealed(key, iv, aad, text)
    return Case(wide_message(Command.SEAL, iv, aad, text, tag_size), ciphertext, tag[:tag_size])


def opening(key, iv, aad, text, tag_size=16, *, flip=None, command=Command.OPEN):
    ciphertext, tag, silent, verdict = to_open(key, iv, aad, text, flip, command)
    payloads = wide_message(command, iv, aad, ciphertext, tag[:tag_size])
    return Case(payloads, b"" if silent else text, verdict=verdict)


def random_case(rng, key, longest=64):
    aad, text = (rng.randbytes(rng.choice([0, 16, rng.randint(0, longest)])) for _ in range(2))
    message = (key, rng.randbytes(12), aad, text, tag_size := rng.choice(TAG_SIZES))
    if rng.random() < 0.3:
        return seal(*message)
    flip = rng.choice([None, rng.randrange(8 * tag_size)])
    return opening(*message, flip=flip, command=rng.choice(OPENINGS))


def check_messages(bench, rng):
    key = rng.randbytes(rng.choice(KEY_SIZES))
    set_key(bench, key)
    run(bench, [random_case(rng, key) for _ in range(8)], stall=0.2, seed=rng.getrandbits(32))
