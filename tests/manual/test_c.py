"""Each C example compiles with its own #include lines, and does on the SoC what its page says."""

import re
from dataclasses import replace

import pytest

from litegf.host.bench.lab import measured_preset
from litegf.host.cli import main
from litegf.host.transport.shell import CommandError, Shell
from litegf.soc.simulator.process import SimulatorProcess
from litegf.targets import sim
from tests.conftest import small_preset
from tests.manual.pages import blocks, by_name
from tests.probe import Probe
from tests.programs import run

# By a name in the block: what it takes for granted, and what holds after it.
EXAMPLES = {
    "lgf_init": ("", "product == 0xc1"),
    "lgf_dma_start": (
        "static uint8_t messages[64 * 239] = {[64 * 239 - 1] = 1}, words[64 * 255];",
        "!error && words[64 * 255 - 17] == 1 && words[64 * 255 - 1] && !words[254]",
    ),
    "lgf_gcm_seal": (
        # The GCM specification's second case.
        "uint8_t secret[16] = {0}, text[16] = {0}, iv[12] = {0}, tag[16], header[1] = {0};"
        "size_t header_size = 0, size = 16;\n#define reject() return 1",
        "tag[0] == 0xab && tag[15] == 0xdf && !memcmp(text, ZEROS, 16)",
    ),
    "lgf_aesgcm_seal": (
        # Its fourteenth.
        "uint8_t key[32] = {0}, text[16] = {0}, iv[12] = {0}, tag[16], header[1] = {0};"
        "size_t header_size = 0, size = 16;",
        "!error && text[0] == 0xce && tag[0] == 0xd0 && (lgf_aesgcm_wipe(&core), true)",
    ),
    "lgf_link_send": (
        "static uint8_t key[32], blocks[4 * 255], frames[4 * 239];"
        "for (int i = 0; i < 4; i++) frames[i * 239 + LGF_LINK_PAYLOAD_OFFSET - 1] = i + 1;",
        "!error && !dropped && link.accepted == 4 && (lgf_aesgcm_wipe(&link.cipher), true)",
    ),
    "lgf_channel_start": (
        # NASA's order is the other one.
        "static uint8_t block[255] = {7}, pairs[2072]; static int8_t symbols[4144];"
        "size_t count = 4144; int sum = 0;"
        "{ struct lgf_channel c = LGF_CHANNEL_FIRST; struct lgf_fec f = LGF_FEC_FIRST;"
        "lgf_fec_encode(&f, pairs, block, 239); memcpy(block, pairs, 255);"
        "lgf_channel_start(&c, c.built_settings); lgf_channel_send(&c, pairs, block, 1); }"
        "for (int i = 0; i < 4144; i++) symbols[i] = pairs[i / 2] >> (~i & 1) & 1 ? 9 : -9;"
        "\n#define use(frame) sum += frame[0]",
        "!result && sum == 7",
    ),
    "lgf_rs_init": (
        "uint8_t packet[204] = {[187] = 1};",
        "!error && !changed && packet[188] == 59 && packet[203] == 59",  # DVB's generator
    ),
    "lgf_rs16_init": (
        "static uint16_t symbols[544] = {[7] = 1000};",
        "!error && changed == 1 && !symbols[7]",
    ),
    "lgf_bch_init": ("", "!error && changed == 2 && word == 0x7cd215d8"),  # POCSAG's sync word
    "lgf_bch_init_with_memory": ("", "!error && code.radius == 12"),
    "lgf_nand_init": (
        "uint8_t sector[512], ecc[7]; memset(sector, 0xff, 512); memset(ecc, 0xff, 7);"
        "sector[9] = 0xee;",
        "!error && changed == 2 && sector[9] == 0xff",
    ),
    "lgf_fec_encode": (
        "static uint8_t data[10 * 239] = {5}, blocks[10 * 255];",
        "!error && !failed && !results[9] && blocks[0] == 5 && data[0] == 5",
    ),
    "lgf_gf2m_find": (
        "uint32_t a[8] = {2}, b[8] = {6}, c[8];",
        "!error && c[0] == 3",
    ),
    "lgf_ecdh_find": (
        "uint8_t key[1] = {1};\n#define received message\n#define received_size size",
        "!error && size == 31 && !memcmp(secret, message + 1, 30)",
    ),
    "lgf_ecdsa_sign": (
        "uint8_t key[32] = {[31] = 1}, hash[32] = {1};\n#define peer point\n#define peer_size 65",
        "size == 33 && secret[0] == 0x6b && der_size > 64 && der[0] == 0x30"
        "&& !lgf_ecdsa_verify_vartime(curve, signature, 64, point, 33, hash, 32)",
    ),
    "lgf_ed25519_sign": ("uint8_t seed[32] = {1}, message[3] = {2}; size_t size = 3;", "!error"),
    "lgf_csidh_action": (
        "uint8_t fresh_seed[32] = {1}, key_seed[32] = {2}; uint32_t peer[16] = {0};",
        "public_key[0] && !memcmp(secret, public_key, sizeof secret)",  # A = 0 is the base curve
    ),
    "lgf_fp_invert": (
        "uint32_t p[16] = {101}, x[16] = {3}, result[16];",
        "result[0] == 91",
    ),
    "lgf_mpint_set_modulus": (
        "uint32_t p[16] = {0xffffffff}, x[16] = {6}, y[16] = {7}, result[16];",  # R mod p is 1
        "!error && result[0] == 42",
    ),
    "lgf_mpint_op_turn": ("uint32_t a = 6, b = 7;", "low == 42 && !high"),
    "lgf_polymul_begin": (
        "uint32_t p = 13, x[] = {0}, y[] = {2}; uint8_t h[2] = {3}, s[2] = {0}; size_t weight = 1;",
        "s[0] == 13 && !s[1]",
    ),
    "lgf_sponge_start": (
        "uint8_t message[1] = {0}, seed[32] = {0}, first[5], second[5], whole[10]; size_t size = 0;"
        "lgf_sha3(LGF_SHAKE256, whole, 10, seed, 32);",
        "!error && digest[0] == 0xa7 && !memcmp(second, whole + 5, 5)",
    ),
    "lgf_sha2_start": (
        "uint8_t header[] = {'a'}, body[] = {'b', 'c'}; size_t header_size = 1, body_size = 2;",
        "digest[0] == 0xba && digest[31] == 0xad",
    ),
    "lgf_drbg_seed": (
        "static uint8_t seed[48], key[32], pk[LGF_HQC1_PK_BYTES], sk[LGF_HQC1_SK_BYTES];"
        "const struct lgf_hqc *hqc = lgf_hqc_level(1);",
        "memcmp(key, ZEROS, 32) && memcmp(pk, ZEROS, 32)",
    ),
    "lgf_mlkem_decaps": (
        "uint8_t seed[64] = {1}, m[32] = {2};",
        "!error && !memcmp(sent, received, 32) && memcmp(sent, ZEROS, 32)",
    ),
    "lgf_mldsa_update": (
        "uint8_t seed[32] = {1}, hedge[32] = {2}, image[150] = {3}; size_t size = 150;",
        "!error && lgf_mldsa_verify(dsa, tag, sizeof tag, pk, sizeof pk, image, 149, NULL, 0)",
    ),
    "lgf_hqc_decaps": (
        "int my_random(void *context, uint8_t *output, size_t size) {"
        "(void)context; memset(output, 7, size); return 0; }",
        "!error && !memcmp(sent, received, 32) && memcmp(sent, ZEROS, 32)",
    ),
}
BLOCKS = by_name("c", ["cube", "SHELL_COMMAND", "LITEGF_SIMD_ADDRESS", *EXAMPLES])


def source(name, given, then):
    """The block as a function, after no header of ours but its own. It may `return` an error."""
    includes = re.findall(r"(?m)^#include .*\n", BLOCKS[name])
    body = re.sub(r"(?m)^#include .*\n", "", BLOCKS[name])
    body = re.sub(r"(?m)^return (.*?);", r"if (\1) return 1;", body)
    return f"""{"".join(includes)}
#include <stdbool.h>
#include <string.h>
#define ZEROS ((const uint8_t[32]){{0}})
static int example(void) {{
{given}
{body}
return !({then});
}}
#include "shell/shell.h"
static void run(void) {{
    shell_print_count("failed", example() != 0);
}}
SHELL_COMMAND({name}, 0, run, "", "");
"""


@pytest.fixture(scope="module")
def examples_soc(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    for name, context in EXAMPLES.items():
        (folder / f"{name}.c").write_text(source(name, *context))
    simulator = sim.build(measured_preset(), extra_sources=sorted(folder.iterdir()))
    with Shell(SimulatorProcess(simulator), timeout=3000) as shell:
        yield shell


def case(name):
    return pytest.param(name, marks=[pytest.mark.long] * (name == "lgf_csidh_action"))


@pytest.mark.parametrize("name", list(map(case, EXAMPLES)))
def test_an_example(examples_soc, name):
    assert examples_soc.command(name)["failed"] == "0"


def test_the_example_for_an_export_compiles(toolchain, tmp_path):
    run("litegf", "export", "simd", "--output-dir", tmp_path)
    flags = ("-Wall", "-Wextra", "-Werror", "-ffreestanding", "-fsyntax-only", "-xc", "-")
    toolchain.run(toolchain.c[0], f"-I{tmp_path}", *flags, input=BLOCKS["LITEGF_SIMD_ADDRESS"])


@pytest.mark.long
def test_a_command_from_outside_the_tree(tmp_path):
    (tmp_path / "cube.c").write_text(BLOCKS["cube"])
    (line,) = [text for _, text in blocks("sh") if "cube.c" in text]
    command, _, shown = line.partition("#")
    assert run("sh", "-c", command, cwd=tmp_path).splitlines()[0] == shown.strip() == "result: f08"


@pytest.mark.parametrize(
    ("names", "cause"),
    [("absent.c", "there is no file"), ("a b.c", "names like"), ("a.c,./a.c", "two files named")],
)
def test_a_command_that_cannot_be_added_is_refused_at_once(
    tmp_path, monkeypatch, capsys, names, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.c").touch()
    assert main(["sim", "--shell-sources", names, "-c", "help"]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.long
def test_the_new_cores_command_passes_its_test(tmp_path):
    (tmp_path / "subtract.c").write_text(BLOCKS["SHELL_COMMAND"])
    preset = replace(small_preset(), cores=(Probe(),))
    simulator = sim.build(preset, extra_sources=[tmp_path / "subtract.c"])
    (test,) = [text for _, text in blocks("python") if "test_subtract" in text]
    names = {"pytest": pytest, "CommandError": CommandError}
    exec(test, names)
    with Shell(SimulatorProcess(simulator), timeout=600) as shell:
        shell.command("selftest")
        names["test_subtract"](shell)
