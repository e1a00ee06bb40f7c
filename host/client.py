"""The SoC's operations as Python methods, on the simulator or a board."""

import io
import os
import secrets
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeVar

from litegf.gateware.catalogue.curves import CURVES
from litegf.gateware.core import Core
from litegf.host.coding.coder import Coder
from litegf.host.coding.formats import (
    DamageError,
    Format,
    chosen_format,
    decode_bytes,
    encode_bytes,
)
from litegf.host.image.keys import image_key, public_der
from litegf.host.key_formats import keys, lattice, signatures
from litegf.host.transport.arguments import (
    coordinates,
    decimals,
    integer,
    integers,
    listed,
    numbers,
    octets,
    pieces,
    raw_bytes,
    token,
)
from litegf.host.transport.serial_port import SerialLink, find_port
from litegf.host.transport.shell import CommandError, Reply, Shell, command_name, seconds
from litegf.soc.presets import default_preset
from litegf.soc.serial_line import BAUD
from litegf.soc.simulator.process import SimulatorProcess
from litegf.targets import sim

__all__ = ["Client", "CommandError", "DamageError"]

TIMEOUT = 600.0
# Twice as long as a board should take to boot from its flash. A wrong port or speed needn't take
# the whole time-out to notice.
GREETING_TIMEOUT = 20.0
_SCALAR_BITS = max(curve.order.bit_length() for curve in CURVES)
_CSIDH512_BITS, _CSIDH512_PRIMES = 511, 74

_SEED_BYTES, _DRBG_SEED_BYTES, _HQC_SALT_BYTES = 32, 48, 16
LINK_IV = slice(8, 20)  # of a frame, after its header and its SPI
_HQC_M_BYTES = {1: 16, 3: 24, 5: 32}

_T = TypeVar("_T")
Level = Literal[1, 3, 5]
MlKem = Literal[512, 768, 1024]
MlDsa = Literal[44, 65, 87]
Sha2 = Literal[256, 384, 512]
# An int, raw bytes, a key file's contents, or a key of `cryptography`.
Key = Any
Prime = int | Literal["csidh512"]


class SignedImage(NamedTuple):
    version: str
    security_counter: int
    body_bytes: int
    address: int  # where the body must run, or 0


class Client:
    """Owns `shell`. Bit i of an `int` is the coefficient of x^i.

    A refused operation raises CommandError, and the next works as usual. After a TimeoutError or
    a ConnectionError, connect again. Threads may share a client, and their operations take turns.
    A seed or a key that is left out comes from the operating system.
    """

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.last_command = ""  # its name alone, since an operand may be secret
        self.on_command: Callable[[str], None] = lambda line: None  # is shown the operands too
        self.cycles: int | None = None  # of the last operation; None if it failed
        self._turn = threading.Lock()

    @classmethod
    def open(
        cls, port: str | None = None, *, baud: int | None = None, timeout: float | None = TIMEOUT
    ) -> "Client":
        """The SoC on a serial port; by default, on the one board that is plugged in.
        Without `baud`, the usual speeds are tried."""
        timeout = seconds(timeout)
        port = os.fspath(port or find_port())
        link, patience = (
            SerialLink(port, BAUD if baud is None else baud),
            min(timeout, GREETING_TIMEOUT),
        )
        try:
            if baud is None:
                link.find_baud(patience)
            shell = Shell(link, timeout=patience, checksums=True)
        except TimeoutError as error:
            link.close()
            raise TimeoutError(f"no LiteGF shell answers on {port}: {error}") from None
        shell.timeout = timeout
        return cls(shell)

    @classmethod
    def simulate(cls, *cores: Core, cfu: bool = True, timeout: float | None = TIMEOUT) -> "Client":
        """A simulated SoC with these cores, or with all. The first use builds it."""
        timeout, preset = seconds(timeout), default_preset()
        if odd := [core for core in cores if not isinstance(core, Core)]:
            raise TypeError(f"each of cores must be a core, such as Simd(), not {odd[0]!r}")
        ordered = tuple(sorted(cores or preset.cores, key=lambda core: core.number))
        simulator = sim.build(replace(preset, cores=ordered, cfu=cfu))
        return cls(Shell(SimulatorProcess(simulator), timeout=timeout, checksums=True))

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.shell.close()

    def info(self) -> dict[str, str]:
        return self._run("info")

    def selftest(self) -> None:
        self._run("selftest")

    def poly_mul(self, p: int, a: int, b: int) -> int:
        """a·b mod x^p + 1."""
        return self._run(f"poly mul {decimals(p=p)} {numbers(p, a=a, b=b)}").number()

    def poly_clmul(self, a: int, b: int) -> int:
        return self._run(f"poly clmul {numbers(a=a, b=b)}").number()

    def poly_inv(self, p: int, a: int) -> int:
        return self._run(f"poly inv {decimals(p=p)} {numbers(p, a=a)}").number()

    def gf2m_add(self, field: Sequence[int], a: int, b: int) -> int:
        """`field` lists the modulus's exponents: (233, 74, 0)."""
        return self._run(f"gf2m add {_in_field(field, a=a, b=b)}").number()

    def gf2m_mul(self, field: Sequence[int], a: int, b: int) -> int:
        return self._run(f"gf2m mul {_in_field(field, a=a, b=b)}").number()

    def gf2m_sqr(self, field: Sequence[int], a: int) -> int:
        return self._run(f"gf2m sqr {_in_field(field, a=a)}").number()

    def gf2m_inv(self, field: Sequence[int], a: int) -> int:
        return self._run(f"gf2m inv {_in_field(field, a=a)}").number()

    def gf2m_reduce(self, field: Sequence[int], d: int) -> int:
        return self._run(f"gf2m reduce {_in_field(field, 2, d=d)}").number()

    def gf_add(self, poly: int, a: int, b: int) -> int:
        """`poly` includes its top bit: 0x11d. Operands and results pack four lanes, a byte each."""
        return self._run(f"gf add {numbers(poly=poly, a=a, b=b)}").number()

    def gf_mul(self, poly: int, a: int, b: int) -> int:
        return self._run(f"gf mul {numbers(poly=poly, a=a, b=b)}").number()

    def gf_pow(self, poly: int, a: int, b: int) -> int:
        return self._run(f"gf pow {numbers(poly=poly, a=a, b=b)}").number()

    def gf_sqr(self, poly: int, a: int) -> int:
        return self._run(f"gf sqr {numbers(poly=poly, a=a)}").number()

    def gf_inv(self, poly: int, a: int) -> int:
        return self._run(f"gf inv {numbers(poly=poly, a=a)}").number()

    def gf_clmul(self, a: int, b: int) -> int:
        return self._run(f"gf clmul {numbers(a=a, b=b)}").number()

    def modmul_mul(self, a: int, b: int) -> int:
        """a·b mod F, the polynomial that the core was built for."""
        return self._run(f"modmul mul {numbers(a=a, b=b)}").number()

    def modmul_raw(self, a: int, b: int) -> int:
        """a·b·x^−r mod F."""
        return self._run(f"modmul raw {numbers(a=a, b=b)}").number()

    def rs_encode(self, code: str, data: bytes) -> bytes:
        """`code` is as the shell takes it: "dvb", or "n=255,k=239,poly=11d". A symbol of more than
        8 bits takes two bytes, the high one first."""
        return self._run(f"rs encode {token(code=code)} {octets(data=data)}").bytes("codeword")

    def rs_decode(self, code: str, word: bytes, erasures: Sequence[int] = ()) -> tuple[bytes, int]:
        """The data, and how many symbols changed."""
        reply = self._rs_decode(code, word, erasures)
        return reply.bytes("data"), int(reply["errors"])

    def rs_correct(
        self, code: str, word: bytes, erasures: Sequence[int] = ()
    ) -> tuple[bytes, list[int]]:
        """The whole codeword, and the positions of the symbols that changed."""
        reply = self._rs_decode(code, word, erasures)
        return reply.bytes("codeword"), _positions(reply)

    def _rs_decode(self, code: str, word: bytes, erasures: Sequence[int]) -> Reply:
        erased = listed("erasures", erasures)
        return self._run(f"rs decode {token(code=code)} {octets(word=word)} {erased}")

    def bch_encode(self, code: str, data: int) -> int:
        return self._run(f"bch encode {token(code=code)} {numbers(data=data)}").number("codeword")

    def bch_decode(self, code: str, word: int) -> tuple[int, int]:
        """The data, and how many bits changed."""
        reply = self._run(f"bch decode {token(code=code)} {numbers(word=word)}")
        return reply.number("data"), int(reply["errors"])

    def bch_correct(self, code: str, word: int) -> tuple[int, list[int]]:
        """The whole codeword, and the numbers of the bits that changed."""
        reply = self._run(f"bch decode {token(code=code)} {numbers(word=word)}")
        return reply.number("codeword"), _positions(reply)

    def nand_encode(self, code: str, data: bytes) -> bytes:
        """A sector's ECC. `code` is as the shell takes it: "m=13,t=4,erased=1"."""
        return self._run(f"nand encode {token(code=code)} {octets(data=data)}").bytes("ecc")

    def nand_decode(self, code: str, data: bytes, ecc: bytes) -> tuple[bytes, int]:
        """The data, and how many bits changed in it and the ECC."""
        data, _, positions = self.nand_correct(code, data, ecc)
        return data, len(positions)

    def nand_correct(self, code: str, data: bytes, ecc: bytes) -> tuple[bytes, bytes, list[int]]:
        """The data, the ECC, and the bits that changed: p is bit p % 8 of their byte p // 8."""
        reply = self._run(f"nand decode {token(code=code)} {octets(data=data, ecc=ecc)}")
        return reply.bytes("data"), reply.bytes("ecc"), _positions(reply)

    def code_encode(
        self,
        code: str,
        data: bytes,
        *,
        raw: bool = False,
        randomised: bool | None = None,
        packed: bool = False,
    ) -> bytes:
        """Data of any length, as `litegf code encode` writes them. `code` is for `rs` or `nand`."""
        form = chosen_format(code, raw=raw, randomised=randomised, packed=packed)
        return self._coded(encode_bytes, form, raw_bytes("data", data))

    def code_decode(
        self,
        code: str,
        blocks: bytes,
        *,
        raw: bool = False,
        randomised: bool | None = None,
        packed: bool = False,
    ) -> tuple[bytes, list[int | None]]:
        """The data, and how many symbols changed in each codeword. A loss in a checked file raises
        DamageError. In bare blocks a lost word has None, and its data are as they came."""
        form = chosen_format(code, raw=raw, randomised=randomised, packed=packed)
        return self._coded(decode_bytes, form, raw_bytes("blocks", blocks))

    def _coded(self, work: Callable[[Format, Coder, bytes], _T], form: Format, data: bytes) -> _T:
        coder, cycles = Coder(form.layout, self.shell.fixed_info, self._run_each), None
        try:
            result, cycles = work(form, coder, data), coder.cycles
        finally:
            self.cycles = cycles
        return result

    def fec_encode(self, data: bytes) -> bytes:
        """Whole blocks of the code that the core was built for. `info` gives their sizes."""
        return self._run(f"fec encode {octets(data=data)}").bytes("codeword")

    def fec_decode(self, words: bytes, erasures: Sequence[int] = ()) -> tuple[bytes, int, int]:
        """The data, how many symbols changed, and how many codewords were uncorrectable."""
        reply = self._run(f"fec decode {octets(words=words)} {listed('erasures', erasures)}")
        return reply.bytes("data"), int(reply["errors"]), int(reply["failed"])

    def aes_encrypt(self, key: bytes, blocks: bytes) -> bytes:
        return self._run(f"aes encrypt {octets(key=key, blocks=blocks)}").bytes()

    def aes_decrypt(self, key: bytes, blocks: bytes) -> bytes:
        return self._run(f"aes decrypt {octets(key=key, blocks=blocks)}").bytes()

    def aes_ctr(self, key: bytes, counter: bytes, data: bytes) -> bytes:
        return self._run(f"aes ctr {octets(key=key, counter=counter, data=data)}").bytes()

    def gcm_seal(self, key: bytes, iv: bytes, aad: bytes, plaintext: bytes) -> tuple[bytes, bytes]:
        """The ciphertext and the tag."""
        reply = self._run(f"gcm seal {octets(key=key, iv=iv, aad=aad, plaintext=plaintext)}")
        return reply.bytes("ciphertext"), reply.bytes("tag")

    def gcm_open(self, key: bytes, iv: bytes, aad: bytes, ciphertext: bytes, tag: bytes) -> bytes:
        values = octets(key=key, iv=iv, aad=aad, ciphertext=ciphertext, tag=tag)
        return self._run(f"gcm open {values}").bytes("plaintext")

    def link_send(self, key: bytes, frames: Sequence[bytes]) -> list[bytes]:
        """A block for each frame, which has a header, an SPI, an IV and a payload."""
        info = self.shell.fixed_info
        frames = pieces("frames", frames, int(info.get("link_frame_bytes", 0)))
        # The SoC would refuse a later line only after the earlier ones had spent their IVs.
        for i in range(1, len(frames)):
            if frames[i][LINK_IV] <= frames[i - 1][LINK_IV]:
                raise ValueError(f"frame {i}'s IV doesn't rise above frame {i - 1}'s")
        replies = self._link("send", key, frames, info)
        blocks, size = b"".join(r.bytes("blocks") for r in replies), int(info["fec_block_bytes"])
        return [blocks[i : i + size] for i in range(0, len(blocks), size)]

    def link_receive(self, key: bytes, blocks: Sequence[bytes]) -> list[bytes | str]:
        """Each block's frame, or why it was dropped: "beyond_repair", "forged" or "replayed"."""
        info = self.shell.fixed_info
        blocks = pieces("blocks", blocks, int(info.get("fec_block_bytes", 0)))
        replies = self._link("receive", key, blocks, info)
        frames = io.BytesIO(b"".join(reply.bytes("frames") for reply in replies))
        verdicts = [each for reply in replies for each in reply["verdicts"].split() if blocks]
        size = int(info["link_frame_bytes"])
        return [frames.read(size) if verdict == "ok" else verdict for verdict in verdicts]

    def _link(self, way: str, key: bytes, items: list[bytes], info: dict[str, str]) -> list[Reply]:
        # The SoC holds each block up to three times, in an arena no smaller than its longest line.
        count = max(1, int(info["line_limit"]) // (4 * int(info.get("fec_block_bytes", 1))))
        lines = (b"".join(items[i : i + count]) for i in range(0, len(items) or 1, count))
        replies = [self._run(f"link {way} {octets(key=key, data=line)}") for line in lines]
        self.cycles = sum(reply.cycles for reply in replies)
        return replies

    def ecdh(self, curve: str, d: Key, point: tuple[int, int] | None = None) -> tuple[int, int]:
        """d times the point, or the curve's generator."""
        peer = "" if point is None else coordinates(point)
        reply = self._run(f"ecdh {token(curve=curve)} {_scalar(d, curve)} {peer}")
        return reply.number("x"), reply.number("y")

    def ecdh_secret(self, curve: str, d: Key, point: Key, *, cofactor: bool = False) -> bytes:
        """The x of d times a point in SEC 1's encoding, and of the cofactor too if asked."""
        mode = "cofactor" if cofactor else "secret"
        values = f"{token(curve=curve)} {_scalar(d, curve)} {_point(point, curve)}"
        return self._run(f"ecdh {mode} {values}").bytes("secret")

    def ecdh_encode(self, curve: str, point: tuple[int, int], *, compress: bool = False) -> bytes:
        form = "compress" if compress else "encode"
        return self._run(f"ecdh {form} {token(curve=curve)} {coordinates(point)}").bytes("point")

    def ecdh_decode(self, curve: str, point: Key) -> tuple[int, int]:
        reply = self._run(f"ecdh decode {token(curve=curve)} {_point(point, curve)}")
        return reply.number("x"), reply.number("y")

    def ec_keygen(self, curve: str, d: Key = None, *, form: keys.Form = "raw") -> tuple[Key, bytes]:
        """The private key and the public key: an int and a SEC 1 point, or in DER or PEM."""
        keys.check_form(form)
        order = keys.find_curve(curve).order
        d = 1 + secrets.randbelow(order - 1) if d is None else keys.scalar("d", d, curve)
        reply = self._run(f"ecdh {curve} {_scalar(d, curve)}")
        return keys.written(curve, d, b"\4" + reply.bytes("x") + reply.bytes("y"), form)

    def ecdsa_sign(self, curve: str, d: Key, digest: bytes, *, low_s: bool = False) -> bytes:
        """The signature of a SHA-2 digest, in DER. `low_s` takes the lower of s and n − s."""
        values = f"{token(curve=curve)} {_scalar(d, curve)} {octets(digest=digest)}"
        reply = self._run(f"ecdsa sign {values}{' low' if low_s else ''}")
        return signatures.as_der(reply.number("r"), reply.number("s"))

    def ecdsa_verify(
        self, curve: str, point: Key, digest: bytes, signature: bytes | str | tuple[int, int]
    ) -> None:
        """Raises unless the signature is right."""
        r, s = signatures.as_pair(signature, curve)
        values = f"{token(curve=curve)} {_point(point, curve)} {octets(digest=digest)}"
        self._run(f"ecdsa verify {values} {numbers(r=r, s=s)}")

    def ed25519_keygen(self, seed: Key = None, *, form: keys.Form = "raw") -> tuple[bytes, bytes]:
        """The private key and the public key: 32 bytes each, or in DER or PEM."""
        keys.check_form(form)
        seed = keys.secret("seed", _drawn(seed), "ed25519")
        pk = self._run(f"ed25519 public {octets(seed=seed)}").bytes("pk")
        return keys.written("ed25519", seed[:_SEED_BYTES], pk, form)

    def ed25519_sign(self, seed: Key, message: bytes) -> bytes:
        values = octets(seed=keys.secret("seed", seed, "ed25519"), message=message)
        return self._run(f"ed25519 sign {values}").bytes("signature")

    def ed25519_verify(self, pk: Key, message: bytes, signature: bytes | str) -> None:
        """Raises unless the signature is right."""
        pk, signature = keys.public("pk", pk, "ed25519"), signatures.as_bytes(signature)
        self._run(f"ed25519 verify {octets(pk=pk, message=message, signature=signature)}")

    def fp_add(self, p: Prime, a: int, b: int) -> int:
        return self._run(f"fp add {_modulo(p, a=a, b=b)}").number()

    def fp_sub(self, p: Prime, a: int, b: int) -> int:
        return self._run(f"fp sub {_modulo(p, a=a, b=b)}").number()

    def fp_mul(self, p: Prime, a: int, b: int) -> int:
        return self._run(f"fp mul {_modulo(p, a=a, b=b)}").number()

    def csidh(
        self,
        exponents: Sequence[int],
        a: int = 0,
        *,
        primes: Sequence[int] = (),
        seed: bytes | None = None,
    ) -> int:
        """The curve that the exponents take `a` to. `primes` replaces CSIDH-512's, and a fresh
        `seed` varies the points that the action tries."""
        seeded = "" if seed is None else f"seed {octets(seed=seed)} "
        chosen = _primes(primes)
        key = _exponents(exponents, len(primes) or _CSIDH512_PRIMES)
        return self._run(f"csidh {chosen}{seeded}{key} {numbers(a=a)}").number()

    def csidh_key(self, seed: bytes | None = None, *, primes: Sequence[int] = ()) -> list[int]:
        """The exponents that a secret seed expands to."""
        reply = self._run(f"csidh {_primes(primes)}key {octets(seed=_drawn(seed))}")
        return [int(exponent) for exponent in reply["exponents"].split(",")]

    def x25519(self, k: Key, u: Key = None) -> bytes:
        peer = "" if u is None else octets(u=keys.public("u", u, "x25519"))
        return self._run(f"x25519 {octets(k=keys.secret('k', k, 'x25519'))} {peer}").bytes()

    def x25519_keygen(self, k: Key = None, *, form: keys.Form = "raw") -> tuple[bytes, bytes]:
        """The private key and the public key: 32 bytes each, or in DER or PEM."""
        keys.check_form(form)
        k = keys.secret("k", _drawn(k), "x25519")
        u = self.x25519(k)
        return keys.written("x25519", k, u, form)

    def hqc_keygen(self, level: Level, seed: bytes | None = None) -> tuple[bytes, bytes]:
        """The public key and the secret key."""
        reply = self._run(f"hqc keygen {decimals(level=level)} {octets(seed=_drawn(seed))}")
        return reply.bytes("pk"), reply.bytes("sk")

    def hqc_encaps(
        self, level: Level, pk: bytes, m: bytes | None = None, salt: bytes | None = None
    ) -> tuple[bytes, bytes]:
        """The ciphertext and the shared secret."""
        m = _drawn(m, _HQC_M_BYTES.get(integer("level", level), 0))
        salt = _drawn(salt, _HQC_SALT_BYTES)
        reply = self._run(f"hqc encaps {decimals(level=level)} {octets(pk=pk, m=m, salt=salt)}")
        return reply.bytes("ct"), reply.bytes("ss")

    def hqc_decaps(self, level: Level, sk: bytes, ct: bytes) -> bytes:
        return self._run(f"hqc decaps {decimals(level=level)} {octets(sk=sk, ct=ct)}").bytes("ss")

    def mlkem_keygen(
        self, level: MlKem, seed: Key = None, *, form: keys.Form = "raw"
    ) -> tuple[bytes, bytes]:
        """The private key, which is the seed of 64 bytes, and the public key."""
        return self._lattice_keygen(lattice.named("ML-KEM", level), seed, form)

    def mlkem_encaps(self, level: MlKem, pk: Key, m: bytes | None = None) -> tuple[bytes, bytes]:
        """The ciphertext and the shared secret."""
        pk = keys.public("pk", pk, lattice.named("ML-KEM", level))
        reply = self._run(f"mlkem encaps {decimals(level=level)} {octets(pk=pk, m=_drawn(m))}")
        return reply.bytes("ct"), reply.bytes("ss")

    def mlkem_decaps(self, level: MlKem, sk: Key, ct: bytes) -> bytes:
        values = octets(ct=ct)
        sk = self._lattice_secret(lattice.named("ML-KEM", level), sk)
        return self._run(f"mlkem decaps {decimals(level=level)} {sk} {values}").bytes("ss")

    def mldsa_keygen(
        self, level: MlDsa, seed: Key = None, *, form: keys.Form = "raw"
    ) -> tuple[bytes, bytes]:
        """The private key, which is the seed of 32 bytes, and the public key."""
        return self._lattice_keygen(lattice.named("ML-DSA", level), seed, form)

    def mldsa_sign(
        self,
        level: MlDsa,
        sk: Key,
        message: bytes,
        context: bytes = b"",
        random: bytes | None = None,
    ) -> bytes:
        """Hedged with fresh bytes. With `random=bytes(32)` it is the deterministic signature."""
        values = octets(message=message, context=context, random=_drawn(random))
        sk = self._lattice_secret(lattice.named("ML-DSA", level), sk)
        return self._run(f"mldsa sign {decimals(level=level)} {sk} {values}").bytes("signature")

    def mldsa_verify(
        self, level: MlDsa, pk: Key, message: bytes, signature: bytes | str, context: bytes = b""
    ) -> None:
        """Raises unless the signature is right."""
        pk = keys.public("pk", pk, lattice.named("ML-DSA", level))
        signature = signatures.as_bytes(signature)
        values = octets(pk=pk, message=message, context=context, signature=signature)
        self._run(f"mldsa verify {decimals(level=level)} {values}")

    def image_verify(self, key: Key, image: bytes) -> SignedImage:
        """Raises unless this key signed the image. Only its public half is sent."""
        values = octets(key=public_der(image_key("key", key)), image=image)
        reply = self._run(f"image verify {values}")
        counts = int(reply["security_counter"]), int(reply["body_bytes"])
        return SignedImage(reply["version"], *counts, reply.number("address"))

    def _lattice_keygen(self, scheme: str, given: Key, form: keys.Form) -> tuple[bytes, bytes]:
        keys.check_form(form)
        seed = keys.lattice_secret("seed", _drawn(given, lattice.SCHEMES[scheme].seed), scheme).seed
        if seed is None:
            raise ValueError("seed holds an expanded key, from which no seed can be had")
        return keys.written(scheme, seed, self._from_seed(scheme, seed).bytes("pk"), form)

    def _lattice_secret(self, scheme: str, sk: Key) -> str:
        """The shell's SK. It expands a seed in less time than the line takes to carry a key."""
        seed, expanded = keys.lattice_secret("sk", sk, scheme)
        if seed and expanded and self._from_seed(scheme, seed).bytes("sk") != expanded:
            raise ValueError("sk holds a seed and an expanded key that don't belong together")
        return octets(sk=seed or expanded or b"")

    def _from_seed(self, scheme: str, seed: bytes) -> Reply:
        _, family, level = scheme.lower().split("-")
        return self._run(f"ml{family} keygen {level} {octets(seed=seed)}")

    def sha2(self, bits: Sha2, data: bytes) -> bytes:
        return self._run(f"sha2 {decimals(bits=bits)} {octets(data=data)}").bytes("digest")

    def hmac(self, bits: Sha2, key: bytes, data: bytes) -> bytes:
        return self._run(f"hmac {decimals(bits=bits)} {octets(key=key, data=data)}").bytes("digest")

    def hkdf(self, bits: Sha2, key: bytes, salt: bytes, info: bytes, size: int) -> bytes:
        values = f"{decimals(bits=bits)} {octets(key=key, salt=salt, info=info)}"
        return self._run(f"hkdf {values} {decimals(size=size)}").bytes("output")

    def drbg(self, bits: Sha2, seed: bytes | None = None, size: int = 32) -> bytes:
        """HMAC_DRBG's first output."""
        values = f"{decimals(bits=bits)} {octets(seed=_drawn(seed, _DRBG_SEED_BYTES))}"
        return self._run(f"drbg {values} {decimals(size=size)}").bytes("output")

    def sha3(self, bits: Literal[224, 256, 384, 512], data: bytes) -> bytes:
        return self._run(f"sha3 {decimals(bits=bits)} {octets(data=data)}").bytes("digest")

    def keccak(self, bits: Literal[224, 256, 384, 512], data: bytes) -> bytes:
        """With the padding that Keccak had before FIPS 202, as in Ethereum."""
        return self._run(f"keccak {decimals(bits=bits)} {octets(data=data)}").bytes("digest")

    def shake(self, strength: Literal[128, 256], data: bytes, size: int) -> bytes:
        values = f"{decimals(strength=strength)} {octets(data=data)} {decimals(size=size)}"
        return self._run(f"shake {values}").bytes("output")

    def _run(self, command: str) -> Reply:
        with self._turn:
            reply = self.shell.command(self._announced(command))
            if "cycles" in reply:
                self.cycles = reply.cycles
        return reply

    def _run_each(self, commands: Iterable[str]) -> Iterator[Reply]:
        with self._turn:
            yield from self.shell.commands(map(self._announced, commands))

    def _announced(self, command: str) -> str:
        self.last_command, self.cycles = command_name(command), None
        self.on_command(command.rstrip())
        return command


def _positions(reply: Reply) -> list[int]:
    return [] if reply["positions"] == "-" else list(map(int, reply["positions"].split(",")))


def _drawn(given: bytes | None, size: int = _SEED_BYTES) -> bytes:
    return secrets.token_bytes(size) if given is None else given


def _scalar(d: Key, curve: str) -> str:
    return numbers(_SCALAR_BITS, d=keys.scalar("d", d, curve))


def _point(point: Key, curve: str) -> str:
    return octets(point=keys.public("point", point, curve))


def _in_field(field: Sequence[int], factors: int = 1, **operands: int) -> str:
    """The operands are padded to the width of a product of that many `factors`."""
    exponents = token(field=listed("field", field))
    degree = max(map(int, exponents.split(",")))
    return f"{exponents} {numbers(factors * degree, **operands)}"


def _modulo(p: Prime, **operands: int) -> str:
    if not isinstance(p, str):
        return numbers(integer("p", p).bit_length(), p=p, **operands)
    if p.lower() != "csidh512":
        raise ValueError(f'p must be an int or "csidh512", not {p!r}')
    return f"{p} {numbers(_CSIDH512_BITS, **operands)}"


def _primes(primes: Sequence[int]) -> str:
    text = listed("primes", primes)
    return text and f"primes {text} "


def _exponents(exponents: Sequence[int], count: int) -> str:
    """All `count` of them, each with a sign, so that every key's line is as long."""
    given = integers("exponents", exponents)
    padded = given and given + [0] * (count - len(given))
    return token(exponents=",".join(f"{exponent:+d}" for exponent in padded))
