/* Internal: rules.mak puts this in front of the code that handles secrets.
 *
 * A VexRiscv without the CFU starts the instruction that lies after a jump through a register, and
 * then abandons it. If that is a load or a store, the data cache sees an address made from a
 * register that may hold a secret. So a `nop` lies there. Direct jumps are foreseen in time. */
#pragma once

#include <generated/litegf.h>

#if defined(__riscv) && !LGF_USES_CFU
__asm__(".macro lgf_jump link, base; .insn i JALR, 0, \\link, 0(\\base); nop; .endm\n"
        ".macro ret; lgf_jump zero, ra; .endm\n"
        ".macro jr base; lgf_jump zero, \\base; .endm\n"
        ".macro jalr base; lgf_jump ra, \\base; .endm");
#endif
