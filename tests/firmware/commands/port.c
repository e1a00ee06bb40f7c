/* Custom instructions among the code that has tripped VexRiscv's CFU plugin elsewhere. */

#include <generated/csr.h>
#include <generated/soc.h>
#include <irq.h>
#include <system.h>

#include "drivers/gf2m.h"
#include "drivers/mpint.h"
#include "drivers/simd.h"
#include "shell/shell.h"

static volatile uint32_t interrupts, scratch[64];

/* By funct3: the interrupts that came just before, or just after, a custom instruction. */
static volatile uint32_t before_custom[8], after_custom[8];
static volatile uint32_t wrong_identities;

static void count_if_custom(volatile uint32_t *counts, uint32_t instruction) {
    enum { OPCODE = 0x7f, CUSTOM_0 = 0x0b };
    if ((instruction & OPCODE) == CUSTOM_0)
        counts[instruction >> 12 & 7]++;
}

static void restart_timer(void) {
    /* An ever-changing period moves the interrupt across every instruction. */
    timer0_en_write(0);
    timer0_load_write(170 + interrupts++ % 61);
    timer0_en_write(1);
    timer0_ev_pending_write(1);
}

static void on_timer(void) {
    const uint32_t *resumed = (const uint32_t *)csrr(mepc);
    count_if_custom(before_custom, resumed[0]);
    count_if_custom(after_custom, resumed[-1]);
    /* Even to a core that is in use. On the bus, it would replace a response not yet read. */
#define IDENTIFY(name, NAME)                                                                       \
    if (LGF_##NAME##_ON_CFU)                                                                       \
        wrong_identities += lgf_##name##_op_identify() != LGF_##NAME##_IDENTITY;
    LGF_EACH_CORE(IDENTIFY)
    restart_timer();
}

/* Each block asks a core who it is, twice, with ordinary work on both sides. */
#define BLOCK(name, NAME, nops, before)                                                            \
    do {                                                                                           \
        uint32_t first, second, after = round;                                                     \
        __asm__ volatile(".p2align 5\n.rept " #nops "\nnop\n.endr\n" before "\n"                   \
                         ".insn r CUSTOM_0, %[funct3], %[op], %0, %2, x0\n"                        \
                         ".insn r CUSTOM_0, %[funct3], %[op], %1, %2, x0\n"                        \
                         "addi %2, %2, 7\n"                                                        \
                         : "=&r"(first), "=&r"(second), "+&r"(after)                               \
                         : [funct3] "i"(LGF_##NAME##_FUNCT3), [op] "i"(LGF_##NAME##_OP_IDENTIFY),  \
                           [ram] "r"(scratch), [odd] "r"(round & 1)                                \
                         : "t0", "memory");                                                        \
        wrong += first != LGF_##NAME##_IDENTITY || second != first || after != round + 7;          \
        checked++;                                                                                 \
    } while (0);

#define AT_ALIGNMENT(name, NAME, nops)                                                             \
    BLOCK(name, NAME, nops, "")                                                                    \
    BLOCK(name, NAME, nops, "sw x0, 0(%[ram])\nsw x0, 4(%[ram])\nsw x0, 8(%[ram])")                \
    BLOCK(name, NAME, nops, "lw t0, 64(%[ram])\nmul t0, t0, t0")                                   \
    /* An undefined operation in the branch's shadow would raise a flag if it were issued. */      \
    BLOCK(name, NAME, nops,                                                                        \
          "beqz %[odd], 1f\nbnez %[odd], 1f\n.insn r CUSTOM_0, %[funct3], 0x7d, x0, x0, x0\n1:")

#define STRESS(name, NAME)                                                                         \
    if (LGF_##NAME##_ON_CFU) {                                                                     \
        for (uint32_t round = 0; round < 12; round++) {                                            \
            AT_ALIGNMENT(name, NAME, 0)                                                            \
            AT_ALIGNMENT(name, NAME, 1)                                                            \
            AT_ALIGNMENT(name, NAME, 2)                                                            \
            AT_ALIGNMENT(name, NAME, 3)                                                            \
            AT_ALIGNMENT(name, NAME, 4)                                                            \
            AT_ALIGNMENT(name, NAME, 5)                                                            \
            AT_ALIGNMENT(name, NAME, 6)                                                            \
            AT_ALIGNMENT(name, NAME, 7)                                                            \
        }                                                                                          \
        wrong += lgf_##name##_op_status() != 0;                                                    \
    }

static void start_interrupts(void) {
    machine_interrupt_handler = on_timer;
    interrupts = wrong_identities = 0;
    for (unsigned i = 0; i < 8; i++)
        before_custom[i] = after_custom[i] = 0;
    irq_setmask(0);
    lgf_init();
    irq_setmask(irq_getmask() | 1 << TIMER0_INTERRUPT);
    timer0_reload_write(0);
    restart_timer();
    timer0_ev_enable_write(1);
    irq_setie(1);
}

static void stop_interrupts(void) {
    irq_setie(0);
    timer0_ev_enable_write(0);
    shell_print_count("interrupts", interrupts);
    shell_print_count("wrong_identities", wrong_identities);
#define PRINT_COUNTS(name, NAME)                                                                   \
    if (LGF_##NAME##_ON_CFU) {                                                                     \
        shell_print_count("before_" #name, before_custom[LGF_##NAME##_FUNCT3]);                    \
        shell_print_count("after_" #name, after_custom[LGF_##NAME##_FUNCT3]);                      \
    }
    LGF_EACH_CORE(PRINT_COUNTS)
}

static void stress(void) {
    uint32_t wrong = 0, checked = 0;
    LGF_EACH_CORE(STRESS)
    shell_print_count("checked", checked);
    shell_print_count("wrong", wrong);
}

/* Chains of arithmetic. A link's first instruction changes the core's state, so one that is lost,
 * repeated, or issued in a branch's shadow changes the chain's end. Slower ones follow it. */

#define CUSTOM(op, registers) ".insn r CUSTOM_0, %[funct3], %[" #op "], " registers "\n"
#define ADD_T1 "add %[x], %[x], t1\n"

/* x += the inverses of the low word of (accumulator += x k) */
#define SIMD_FIRST CUSTOM(op0, "t1, %[x], %[k]")
#define SIMD_REST CUSTOM(op1, "t1, t1, x0") ADD_T1
#define SIMD_INPUTS [op0] "i"(LGF_SIMD_OP_CLMUL_ADD), [op1] "i"(LGF_SIMD_OP_INV)

/* x += the low word of (r3 *= r4) */
#define GF2M_FIRST CUSTOM(op0, "x0, %[names], x0")
#define GF2M_REST CUSTOM(op1, "t1, %[names], x0") ADD_T1
#define GF2M_INPUTS                                                                                \
    [op0] "i"(LGF_GF2M_OP_MULTIPLY), [op1] "i"(LGF_GF2M_OP_READ),                                  \
        [names] "r"(LGF_NAME_REGISTERS(3, 3, 4))

/* accumulator += x k; x += the high word of x k + accumulator; x += the low word of (r0 *= r1) */
#define MPINT_FIRST CUSTOM(op0, "x0, %[x], %[k]")
#define MPINT_REST                                                                                 \
    CUSTOM(op1, "t1, %[x], %[k]")                                                                  \
    CUSTOM(op2, "x0, %[names], x0") ADD_T1 CUSTOM(op3, "t1, x0, x0") ADD_T1
#define MPINT_INPUTS                                                                               \
    [op0] "i"(LGF_MPINT_OP_MADDLU_INTO), [op1] "i"(LGF_MPINT_OP_MADDHU),                           \
        [op2] "i"(LGF_MPINT_OP_MUL), [op3] "i"(LGF_MPINT_OP_READ),                                 \
        [names] "r"(LGF_NAME_REGISTERS(0, 0, 1))

/* The first round meets a cold instruction cache. `rival` shares its cache line with `ram`. */
#define LINKS(NAME, nops, before, after)                                                           \
    for (unsigned round = 0; round < rounds; round++, links++)                                     \
        __asm__ volatile(".p2align 5\n.rept " #nops                                                \
                         "\nnop\n.endr\n" before NAME##_FIRST after NAME##_REST                    \
                         : [x] "+&r"(x)                                                            \
                         : [funct3] "i"(LGF_##NAME##_FUNCT3), [k] "r"(k), [ram] "r"(scratch),      \
                           [rival] "r"((uintptr_t)scratch ^ 4096), NAME##_INPUTS                   \
                         : "t0", "t1", "memory");

#define LINKS_AT(NAME, nops)                                                                       \
    LINKS(NAME, nops, "", "")                                                                      \
    LINKS(NAME, nops, "sw x0, 0(%[ram])\nsw x0, 4(%[ram])\nsw x0, 8(%[ram])\n", "")                \
    /* Loads that miss, or that meet a store, run again with all that follows them. */             \
    LINKS(NAME, nops, "lw t0, 0(%[rival])\nlw t0, 0(%[ram])\n", "lw t0, 0(%[rival])\n")            \
    LINKS(NAME, nops, "sw %[x], 0(%[ram])\nlw %[x], 0(%[ram])\n", "")                              \
    /* The CPU expects a forward branch to fall through, and a backward one to be taken. */        \
    LINKS(NAME, nops, "bnez %[k], 1f\n" NAME##_FIRST "1:", "")                                     \
    LINKS(NAME, nops, "j 2f\n1:" NAME##_FIRST "2: beqz %[k], 1b\n", "")                            \
    LINKS(NAME, nops, "la t0, 1f\njr t0\n" NAME##_FIRST "1:", "bnez %[k], 2f\n" NAME##_FIRST "2:")

#define CHAIN(name, NAME)                                                                          \
    if (LGF_##NAME##_ON_CFU) {                                                                     \
        uint32_t x = 1, links = 0;                                                                 \
        LINKS_AT(NAME, 0)                                                                          \
        LINKS_AT(NAME, 1)                                                                          \
        LINKS_AT(NAME, 2)                                                                          \
        LINKS_AT(NAME, 3)                                                                          \
        LINKS_AT(NAME, 4)                                                                          \
        LINKS_AT(NAME, 5)                                                                          \
        LINKS_AT(NAME, 6)                                                                          \
        LINKS_AT(NAME, 7) printf(#name ": %lu %lu %lu\n", links, x, lgf_##name##_op_status());     \
    }

/* In GF(2^8) under 0x11b, in GF(2^113), and mod 2^61 - 1. Registers start at K, and K is not 0. */
static void chains(void) {
    unsigned rounds = shell_decimal("ROUNDS", 1, 1000);
    uint32_t k = *shell_number("K", 32);
    if (LGF_SIMD_ON_CFU) {
        lgf_simd_wipe();
        lgf_simd_use_field(0x11b);
    }
    if (LGF_GF2M_ON_CFU) {
        int field = lgf_gf2m_find((const int32_t[]){113, 9, 0}, 3);
        shell_check(field < 0 ? field : LGF_OK);
        lgf_gf2m_select(field);
        for (unsigned d = 3; d <= 4; d++)
            lgf_gf2m_reg_load(field, d, (const uint32_t[LGF_GF2M_MAX_WORDS]){k});
    }
    if (LGF_MPINT_ON_CFU) {
        lgf_mpint_set_modulus((const uint32_t[LGF_MPINT_WORDS]){UINT32_MAX, UINT32_MAX >> 3});
        lgf_mpint_clear_accumulators();
        for (unsigned d = 0; d <= 1; d++)
            lgf_mpint_write(d, (const uint32_t[]){k, 0}, 2);
    }
    CHAIN(simd, SIMD)
    CHAIN(gf2m, GF2M)
    CHAIN(mpint, MPINT)
}

/* A trap, while the cores are at work and with a custom instruction right behind it. */
static void trap(void) {
    unsigned cause = shell_choice("CAUSE", "disabled|load|store|jump|ecall");
    if (LGF_HAS_GF2M)
        lgf_gf2m_reg_sqr(3, 3, 1000);
    if (LGF_HAS_MPINT)
        lgf_mpint_mul(0, 0, 1);
    /* If it were issued, this undefined operation would raise a flag. */
#define TRAP(code)                                                                                 \
    __asm__ volatile("la t0, 1f\nsw t0, 0(%0)\n" code "\n.insn r CUSTOM_0, %1, 0x7d, x0, x0, x0"   \
                     :                                                                             \
                     : "r"(scratch), "i"(LGF_SIMD_FUNCT3)                                          \
                     : "t0", "memory")
    if (cause == 0)
        TRAP("csrw 0xbc0, x0\nnop\nnop\nnop\n1:");
    else if (cause == 1)
        TRAP("1: lw t0, 2(%0)");
    else if (cause == 2)
        TRAP("1: sh t0, 1(%0)");
    else if (cause == 3)
        TRAP("1: jalr x0, 2(t0)");
    else
        TRAP("1: ecall");
}

static void trap_address(void) {
    printf("address: %08lx\n", scratch[0]);
}

static void undefined(void) {
#define UNDEFINED(name, NAME)                                                                      \
    if (LGF_HAS_##NAME) {                                                                          \
        for (uint32_t offset = 0; offset < 2 * LGF_BUS_OPERATIONS; offset += 0x7c)                 \
            LGF_BUS_REGISTER(LGF_##NAME##_BASE, offset);                                           \
        LGF_BUS_ASK(LGF_##NAME##_BASE, 0x1ff, 2, 1, 2);                                            \
        /* mpint has an operation at every code that an instruction can name. */                   \
        if (LGF_##NAME##_ON_CFU && LGF_##NAME##_FUNCT3 != LGF_MPINT_FUNCT3)                        \
            LGF_CFU_ASK(LGF_##NAME##_FUNCT3, 0x7d, 1, 2);                                          \
        shell_print_count(#name, lgf_##name##_op_status());                                        \
    }
    LGF_EACH_CORE(UNDEFINED)
    if (LGF_USES_CFU)
        shell_print_count("unassigned", LGF_CFU_ASK(6, 0x7e, 1, 2));
}

static void port(void) {
    static void (*const actions[])(void) = {start_interrupts, stop_interrupts, stress, chains, trap,
                                            trap_address,     undefined};
    actions[shell_choice("ACTION", "interrupts|quiet|stress|chains|trap|trap_address|undefined")]();
}

SHELL_COMMAND(port, 0, port, "test command", "");
