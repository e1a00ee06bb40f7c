/* The library and its test commands once more, in the form for a SoC without the hqc core. */

#define lgf_hqc_level cpu_hqc_level
#define lgf_hqc_keygen cpu_hqc_keygen
#define lgf_hqc_encaps cpu_hqc_encaps
#define lgf_hqc_decaps cpu_hqc_decaps
#define lgf_hqc_keygen_seeded cpu_hqc_keygen_seeded
#define lgf_hqc_encaps_seeded cpu_hqc_encaps_seeded

#include "lib/hqc/internal.h"

#define lgf_hqc_on_core(hqc) ((void)(hqc), false)

#include "lib/hqc/hqc.c"
#include "lib/hqc/random.c"
#include "shell/shell.h"

#undef SHELL_COMMAND
#define SHELL_COMMAND(name, ...) SHELL_ENTRY(COMMAND, name##_on_cpu, __VA_ARGS__)

#include "hqc.c"
