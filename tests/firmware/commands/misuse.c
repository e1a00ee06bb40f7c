/* Misuse of the cores through the real CPU, bus and adapters, and what the drivers make of it. */

#include "drivers/channel.h"
#include "drivers/gf2m.h"
#include "drivers/hqc.h"
#include "drivers/keccak.h"
#include "drivers/lattice.h"
#include "drivers/mpint.h"
#include "drivers/polymul.h"
#include "drivers/simd.h"
#include "shell/shell.h"

enum { CODES = LGF_BUS_OPERATIONS / 4, FUNCT7S = 128, PATIENCE = 2500000 };

static uint32_t seed;

static uint32_t random_word(void) {
    seed ^= seed << 13;
    seed ^= seed >> 17;
    return seed ^= seed << 5;
}

static uint32_t operand(void) {
    static const uint32_t masks[] = {0, 1, 3, 7, 0x1ff, 0xffff, 0x0f0f0f, UINT32_MAX};
    uint32_t mask = masks[random_word() % 8];
    return random_word() & mask;
}

/* The function is part of the instruction, so this runs one that it has just written. */
static void any_instruction(unsigned funct3, unsigned funct7, uint32_t a, uint32_t b) {
    enum { CUSTOM_0_ON_A0_A1 = 0x00b5050b, RET = 0x00008067 };
    static uint32_t code[2];
    code[0] = funct7 << 25 | funct3 % 8 << 12 | CUSTOM_0_ON_A0_A1;
    code[1] = RET;
    __asm__ volatile(".insn i MISC_MEM, 1, x0, x0, 0" ::: "memory"); /* fence.i */
    ((void (*)(uint32_t, uint32_t))code)(a, b);
}

struct target {
    const char *name;
    uintptr_t base;
    int funct3; /* negative for a core on the bus alone */
    uint32_t status_code, size, flags;
};

/* One access or instruction. Most cores keep their operations at either end of the first codes. */
static void misstep(const struct target *core) {
    static const uint32_t masks[] = {0x7, 0xf, 0x7f, CODES - 1};
    uint32_t choice = random_word(), a = operand(), b = operand();
    uint32_t code = (random_word() & masks[choice % 4]) | (choice & 0xc ? 0 : 0x70);
    uintptr_t anywhere = core->base + random_word() % core->size;
    switch (choice >> 29) {
    case 0:
        (void)*(volatile uint8_t *)anywhere;
        break;
    case 1:
        *(volatile uint8_t *)anywhere = a;
        break;
    case 2 ... 4:
        if (core->funct3 >= 0) {
            any_instruction(core->funct3 + code / FUNCT7S, code % FUNCT7S, a, b);
            break;
        }
        /* fall through */
    default:
        lgf_bus_issue(core->base, code, 2, a, b);
    }
}

static uint32_t read_flags(struct target *core) {
    uint32_t status = LGF_BUS_ASK(core->base, core->status_code, 0, 0, 0);
    core->flags |= status;
    return status;
}

/* Prints the flags that each core raised. A bus that had to time out is a failure. */
static void noise(void) {
    struct target cores[32];
    unsigned count = 0;
    seed = shell_decimal("SEED", 1, INT32_MAX) * 0x9e3779b1u;
#define TARGET(core, NAME)                                                                         \
    if (LGF_HAS_##NAME)                                                                            \
        cores[count++] = (struct target){.name = #core,                                            \
                                         .base = LGF_##NAME##_BASE,                                \
                                         .funct3 = LGF_##NAME##_ON_CFU ? LGF_##NAME##_FUNCT3 : -1, \
                                         .status_code = LGF_##NAME##_OP_STATUS};
    LGF_EACH_CORE(TARGET)
    int32_t sizes[32], empties[2 * 32], *request = empties;
    shell_list("the sizes", sizes, count, 1, INT32_MAX);
    for (unsigned i = 0; i < count; i++)
        cores[i].size = sizes[i];
    shell_list("the requests", empties, 2 * count, 0, INT32_MAX);

    for (unsigned burst = 0; burst < 100 * count; burst++) {
        struct target *core = &cores[random_word() % count];
        uint32_t start = machine_cycles();
        for (unsigned i = 0; i < 6; i++)
            misstep(core);
        if (burst % 4 == 0)
            read_flags(core);
        if (machine_cycles() - start > PATIENCE)
            shell_fail("%s hangs the bus", core->name);
    }
    for (struct target *core = cores; core < cores + count; core++, request += 2) {
        /* A core may wait for ever on a stream that the noise has opened. */
        lgf_bus_issue(core->base, request[0], 1, request[1], 0);
        uint32_t start = machine_cycles();
        while (read_flags(core) & LGF_STATUS_BUSY)
            if (machine_cycles() - start > PATIENCE)
                shell_fail("%s stays busy", core->name);
        shell_print_count(core->name, core->flags);
    }
}

/* Each driver's error after one misuse, and then with none. */
static void errors(void) {
#define REPORT(name, misuse, report)                                                               \
    do {                                                                                           \
        misuse;                                                                                    \
        int first = report;                                                                        \
        printf(name ": %d %d\n", first, report);                                                   \
    } while (0)
#define UNDEFINED(NAME) LGF_BUS_ASK(LGF_##NAME##_BASE, 0x1ff, 0, 0, 0)

    lgf_polymul_begin(LGF_POLYMUL_MAX_BITS);
    REPORT("polymul_undefined", UNDEFINED(POLYMUL), lgf_polymul_wait());
    REPORT("polymul_range", lgf_polymul_start(8), lgf_polymul_wait());
    REPORT("polymul_busy", (lgf_polymul_start(0), lgf_polymul_start(0)), lgf_polymul_wait());
    REPORT("polymul_window", (lgf_polymul_start(0), *lgf_polymul_words(LGF_POLYMUL_A) = 1),
           lgf_polymul_wait());

    lgf_gf2m_wipe();
    lgf_gf2m_finish();
    REPORT("gf2m_undefined", UNDEFINED(GF2M), lgf_gf2m_finish());
    REPORT("gf2m_range", lgf_gf2m_select(LGF_GF2M_FIELD_COUNT), lgf_gf2m_finish());
    REPORT("gf2m_order", lgf_gf2m_op_ffloadae(0, 0), lgf_gf2m_finish());

    lgf_mpint_op_length(1);
    lgf_mpint_finish();
    REPORT("mpint_undefined", UNDEFINED(MPINT), lgf_mpint_finish());
    REPORT("mpint_range", lgf_mpint_copy(LGF_MPINT_REGISTERS, 0), lgf_mpint_finish());

    lgf_keccak_start(1);
    REPORT("keccak_undefined", UNDEFINED(KECCAK), lgf_keccak_end());
    REPORT("keccak_range", lgf_keccak_op_start(0), lgf_keccak_end());

    lgf_hqc_vector_start(LGF_HQC_MIN_BITS);
    REPORT("hqc_undefined", UNDEFINED(HQC), lgf_hqc_vector_end());
    REPORT("hqc_range", lgf_hqc_vector_test(0), lgf_hqc_vector_end());

#define JOB(...) (lgf_lattice_begin(LGF_LATTICE_KEM), ##__VA_ARGS__, lgf_lattice_end())
    printf("lattice_undefined: %d ", JOB(UNDEFINED(LATTICE)));
    printf("%d\n", JOB());
    printf("lattice_range: %d ", JOB(lgf_lattice_op_wipe(LGF_LATTICE_KEM_SLOTS)));
    printf("%d\n", JOB());

    struct lgf_channel channel = LGF_CHANNEL_FIRST;
    printf("channel_order: %d ", (int)lgf_channel_send(&channel, NULL, NULL, 0));
    printf("%d\n", lgf_channel_start(&channel, channel.built_settings));
    printf("channel_range: %d ", lgf_channel_start(&channel, UINT32_MAX));
    printf("%d\n", lgf_channel_start(&channel, channel.built_settings));

    /* These two drivers have no call that collects errors, so the caller reads the flags. */
    lgf_simd_op_status();
    REPORT("simd_range", lgf_simd_use_field(1), lgf_status_error(lgf_simd_op_status()));
    lgf_modmul_op_status();
    REPORT("modmul_range", lgf_modmul_op_read(LGF_MODMUL_WORDS),
           lgf_status_error(lgf_modmul_op_status()));
}

/* Leaves a flag up in every core, as a careless caller would. */
static void leave_flags(void) {
#define LEAVE(core, NAME) UNDEFINED(NAME);
    LGF_EACH_CORE(LEAVE)
}

#define NEEDS                                                                                      \
    (LGF_CORE_POLYMUL | LGF_CORE_GF2M | LGF_CORE_SIMD | LGF_CORE_MODMUL | LGF_CORE_MPINT |         \
     LGF_CORE_KECCAK | LGF_CORE_HQC | LGF_CORE_LATTICE | LGF_CORE_CHANNEL)

SHELL_COMMAND(misuse_noise, 0, noise, "a test", "usage: misuse_noise SEED SIZE,... CODE,A,...\n");
SHELL_COMMAND(misuse_errors, NEEDS, errors, "a test", "usage: misuse_errors\n");
SHELL_COMMAND(misuse_flags, NEEDS, leave_flags, "a test", "usage: misuse_flags\n");
