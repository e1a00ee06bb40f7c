"""The `fp` command and the four variants on the SoC, and lib/fp.h on the host."""

import ctypes
import math
import random

import pytest

from litegf.gateware.mpint import Mpint
from litegf.host.bench.lab import Lab
from litegf.host.transport.shell import CommandError
from tests.firmware.native import mpint as native

VARIANTS = ["full-isa", "reduced-isa", "full-ise", "reduced-ise"]
ODD_PRIMES = [n for n in range(3, 374) if all(n % d for d in range(2, n))]
CSIDH512 = 4 * math.prod(ODD_PRIMES) * 587 - 1


def check(shell, command, p, a, b, name=None):
    for operation, value in (("add", a + b), ("sub", a - b), ("mul", a * b)):
        reply = shell.command(f"{command} {operation} {name or f'{p:x}'} {a:x} {b:x}")
        assert reply.number() == value % p


@pytest.mark.long_except("6[45]", "255")
@pytest.mark.parametrize("bits", [1, 2, 32, 33, 64, 65, 255, 449, 512])
def test_any_length(soc, bits):
    rng = random.Random(bits)
    p = rng.getrandbits(bits) | 1 << bits - 1 | 1
    check(soc, "fp", p, rng.randrange(p), p - 1)


def test_named_prime(either_soc):
    check(either_soc, "fp", CSIDH512, 2**510, CSIDH512 - 3, "CSIDH512")


@pytest.mark.long
def test_benchmark_runs_every_variant(soc):
    figures = soc.command("bench mpint")
    assert all(f"{variant.replace('-', '_')}_mul" in figures for variant in VARIANTS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mul 10 1 1", "P must be odd"),
        ("mul 0 0 0", "P must be odd"),
        (f"mul 1{'0' * 127}1 1 1", "P is too large"),
        ("add 7 7 1", "A is out of range"),
        ("add 7 1 100000000", "B is out of range"),
        ("div 7 1 1", "unknown operation"),
        ("sub 7 1", "missing argument: B"),
        ("sub 7 1 1 1", "surplus"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_input(soc, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        soc.command(f"fp {arguments}")


@pytest.mark.long_except("reduced-ise")
@pytest.mark.parametrize("variant", VARIANTS)
def test_variants_by_command(soc, variant):
    p = 2**511 + 111
    assert soc.command(f"radix {variant} fp mul {p:x} {p - 2:x} {3**300:x}").number() == (
        -2 * 3**300 % p
    )


def repeated(limb, bits):
    return sum(limb << place for place in range(0, 512, bits)) % 2**512


def hard_cases(rng):
    """Carries that run all the way, and columns as full as they can be."""
    top = 2**512 - 1
    yield from [(top, top - 1, top - 1), (top, 0, top - 1), (top, 1, top - 1), (3, 2, 2)]
    # With 27-bit limbs, both halves of each product are then nearly all ones.
    a, b = repeated(2**27 - 11585, 27), repeated(2**27 - 11583, 27)
    yield top, a, b
    # Modulo a, this product's quotient is b, so the reduction meets the same columns.
    x = a
    while x >= a:
        y = rng.randrange(1, a, 2)
        x = -a * b * pow(y, -1, 2**513) % 2**513
    yield a, x, y
    yield CSIDH512, rng.randrange(CSIDH512), rng.randrange(CSIDH512)


def check_kernels(shell, variant, cases):
    cycles = []
    for p, a, b in cases:
        reply = shell.command(f"fp_kernels {variant} {p:x} {a:x} {b:x}")
        bits = int(reply["limb_bits"])
        unit = pow(2, -bits * int(reply["limbs"]), p)
        results = {"add": a + b, "sub": a - b, "mul": a * b * unit, "sqr": a * a * unit}
        for name, value in results.items():
            limbs = sum((value % p >> bits * i & 2**bits - 1) << 32 * i for i in range(20))
            assert reply.number(name) == limbs, (name, p, a, b)
        cycles.append(reply.cycles)
    return cycles


@pytest.mark.long
@pytest.mark.parametrize("variant", VARIANTS)
def test_kernels_on_hard_operands(soc, variant):
    check_kernels(soc, variant, hard_cases(random.Random(1)))


@pytest.mark.long
@pytest.mark.parametrize("variant", VARIANTS)
def test_kernels_on_random_operands_in_constant_time(soc, variant):
    rng = random.Random(2)
    cases = [(CSIDH512, rng.randrange(CSIDH512), rng.randrange(CSIDH512)) for _ in range(40)]
    assert len(set(check_kernels(soc, variant, cases)[1:])) == 1


def test_the_bus_alone_has_no_instruction_variants(bus_soc):
    assert bus_soc.command("radix reduced-isa fp sub 65 3 5").number() == 0x63
    with pytest.raises(CommandError, match="lacks the instructions"):
        bus_soc.command("radix reduced-ise fp sub 65 3 5")


def stored(field, register):
    value = native.Number()
    native.library().lgf_fp_store(field, value, register)
    return native.integer(value)


def test_library_at_every_length():
    library, rng = native.library(), random.Random(3)
    for bits in range(1, 513):
        p = rng.getrandbits(bits) | 1 << bits - 1 | 1
        x, exponent = rng.getrandbits(-(-bits // 32) * 32), rng.getrandbits(rng.choice((0, 1, 70)))
        with native.field(p) as field:
            library.lgf_fp_load(field, 0, native.words(x))
            library.lgf_fp_pow(field, 0, 0, native.words(exponent), 3)
            assert stored(field, 0) == pow(x, exponent, p)


@pytest.mark.parametrize("p", [3, 2**32 + 15, 2**127 - 1, 2**64 * 25 + 1, CSIDH512])
def test_inverse(p):
    library = native.library()
    for x in (0, 1, 2, p - 2):
        with native.field(p) as field:
            library.lgf_fp_load(field, 0, native.words(x))
            library.lgf_fp_invert(field, 0, 0)
            assert stored(field, 0) == (x and pow(x, -1, p))


@pytest.mark.parametrize("count", [1, 2, 3, 8, 16])
def test_the_curves_powers_with_words_of_every_kind(count):
    library, rng, p = native.library(), random.Random(count), 2**127 - 1
    for _ in range(60):
        kinds = (0, 1, 15, 16, 17, 2**32 - 2, 2**32 - 1, 2**32 - 1, rng.getrandbits(32))
        x, exponent = rng.randrange(p), sum(rng.choice(kinds) << 32 * i for i in range(count))
        with native.field(p) as field:
            library.lgf_fp_load(field, 0, native.words(x))
            library.lgf_field_begin_power(0, native.words(exponent), count)
            library.lgf_field_end_power(0)
            assert stored(field, 0) == pow(x, exponent, p), hex(exponent)


def test_a_field_that_moves_to_another_modulus_keeps_its_errors():
    library, p = native.library(), 11
    numbers = (ctypes.c_uint64 * 3)(p, pow(-p, -1, 2**64), pow(2, 128, p))
    with pytest.raises(native.LibraryError, match=f"^{native.RANGE}$"), native.field(7) as field:
        library.lgf_fp_copy(field, 256, 0)
        library.lgf_field_reopen(field, numbers)
    with pytest.raises(native.LibraryError, match=f"^{native.BUSY}$"), native.field(7) as field:
        with native.field(13):
            pass
        library.lgf_field_reopen(field, numbers)


# Each call's arguments: a register that it writes or reads, a number, or a 1.
SIGNATURES = {
    **dict.fromkeys(["add", "sub", "mul"], "wrr"),
    **dict.fromkeys(["sqr", "copy", "invert"], "wr"),
    **{"swap": "ww1", "pow": "wrn1", "load": "wn", "store": "nr", "zero_mask": "r"},
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_call_keeps_to_the_callers_registers(name):
    library, kinds = native.library(), SIGNATURES[name]
    one = 27  # LGF_FP_ONE, which may only be read
    highest = {"w": one - 1, "r": one}

    def call(position, register):
        arguments = [{"n": native.words(3), "1": 1}.get(kind, 0) for kind in kinds]
        arguments[position] = register
        with native.field(7) as field:
            library.lgf_fp_load(field, 0, native.words(5))
            getattr(library, f"lgf_fp_{name}")(field, *arguments)
            assert stored(field, one) == 1

    for position, kind in enumerate(kinds):
        if kind in highest:
            call(position, highest[kind])
            for register in (highest[kind] + 1, 256):
                with pytest.raises(native.LibraryError, match=f"^{native.RANGE}$"):
                    call(position, register)


def test_a_value_with_more_words_than_the_modulus_is_reported():
    with pytest.raises(native.LibraryError, match=f"^{native.RANGE}$"), native.field(7) as field:
        native.library().lgf_fp_load(field, 0, native.words(2**64))


def test_a_field_that_failed_to_open_is_reported_and_disturbs_no_other():
    library, failed = native.library(), ctypes.create_string_buffer(b"\xa5" * 256)
    with native.field(7) as field:
        library.lgf_fp_load(field, 0, native.words(5))
        assert library.lgf_fp_open(failed, native.words(8)) == native.RANGE
        library.lgf_fp_load(failed, 0, native.words(3))
        library.lgf_fp_invert(failed, 0, 0)
        assert library.lgf_fp_close(failed) == native.RANGE
        assert stored(field, 0) == 5


def test_the_driver_reports_a_count_that_is_an_error_code(soc):
    assert soc.command("even_modulus") == dict.fromkeys(("write", "read"), str(native.RANGE))


def test_a_second_field_is_reported():
    with pytest.raises(native.LibraryError, match=str(native.BUSY)), native.field(7):
        with native.field(11):
            pass


def test_a_field_that_a_shorter_one_displaced_is_wiped_whole():
    library = native.library()
    with pytest.raises(native.LibraryError), native.field(CSIDH512) as field:
        library.lgf_fp_load(field, 0, native.words(CSIDH512 - 2))
        with native.field(7):
            pass
    library.lgf_mpint_set_modulus(native.words(CSIDH512))
    assert library.model_is_wiped()


@pytest.mark.long
def test_the_core_without_dsps_on_a_soc():
    with Lab().simulate(Mpint(dsp=False)) as shell:
        assert shell.command("selftest")["mpint"] == "ok"
        check(shell, "fp", CSIDH512, 2**510, CSIDH512 - 3)
        check(shell, "radix reduced-ise fp", CSIDH512, 2**510, CSIDH512 - 3)
