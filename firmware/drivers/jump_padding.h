/* Internal: rules.mak puts this in front of the code that handles secrets.
 *
 * A VexRiscv without the CFU starts the instruction that lies after a jump, and then abandons it.
 * After a function's last jump, that belongs to whichever function the linker put next. If it is a
 * load or a store, the data cache sees an address made from a register that may hold a secret.
 *
 * So each jump adds a byte to the end of its function, which is all that the presets have room
 * for. The byte is the opcode of `lui`: whatever follows it, the word touches no memory. */
#pragma once

#include <generated/litegf.h>

#if defined(__riscv) && !LGF_USES_CFU
__asm__(".macro lgf_pad; .subsection 1; .byte 0x37; .previous; .endm\n"
        ".macro ret; jalr zero, 0(ra); lgf_pad; .endm\n"
        ".macro jr base; jalr zero, 0(\\base); lgf_pad; .endm\n"
        ".macro j label; jal zero, \\label; lgf_pad; .endm\n"
        ".macro tail function; jump \\function, t1; lgf_pad; .endm");
#endif
