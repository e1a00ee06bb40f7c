# Builds shell.bin in the current folder, against the output of a LiteX build:
#   make -f PATH/Makefile BUILD_DIR=build/sim [OMIT="hqc bench"] [EXTRA_SOURCES=mine.c]

FIRMWARE := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
include $(BUILD_DIR)/software/include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak
ifeq ($(LIBC_MODE),minimal)
$(error the shell needs the whole C library: run LiteX again with --libc-mode full)
endif
FOLDERS := support drivers lib shell $(if $(filter bench,$(OMIT)),,studies bench)

shell.bin: shell.elf
	$(OBJCOPY) -O binary $< $@

include $(FIRMWARE)/selection.mak
include $(FIRMWARE)/rules.mak
# A folder may add objects of its own.
-include $(FOLDERS:%=$(FIRMWARE)/%/rules.mak)

shell.elf: $(OBJECTS) shell.absent.c.o $(EXTRA_SOURCES:%=%.o) crt0.o $(FIRMWARE)/shell/linker.ld shell.variables.ld
	$(CC) $(LDFLAGS) -T $(FIRMWARE)/shell/linker.ld -N -o $@ $(filter %.o,$^) \
		-Wl,--gc-sections,-Map,shell.map \
		-L$(BUILD_DIR)/software/libc -L$(BUILD_DIR)/software/libcompiler_rt -lc -lcompiler_rt

# LiteX's own targets have a small sram, or a DRAM. There, the data follow the code in main_ram.
size_of = $$(sed -n 's/^.define $1_SIZE //p' $(BUILDINC_DIRECTORY)/generated/mem.h)
shell.variables.ld: $(BUILDINC_DIRECTORY)/generated/mem.h
	@sram=$(call size_of,SRAM) main=$(call size_of,MAIN_RAM); \
	region=$$([ $$((sram < 16 << 10 || main > 4 << 20)) = 1 ] && echo main_ram || echo sram); \
	echo "REGION_ALIAS(\"variables\", $$region)" > $@

# Parsing and printing are never timed, so commands are compiled for size.
UNTIMED := commands/% selftests/% blocks code_arguments main prime_curves
UNTIMED += $(addprefix terminal/,arena completion editor failure history keys screen)
UNTIMED += $(addprefix runtime/,arguments entries reply run traps vocabulary)
$(UNTIMED:%=shell/%.c.o): CFLAGS += -Os -msave-restore
# These can't afford the call that saves their registers.
shell/terminal/draft.c.o shell/machine/loader.c.o: CFLAGS += -Os
shell/commands/%.c.o shell/code_arguments.c.o shell/runtime/%.c.o shell/terminal/%.c.o: CFLAGS += -malign-data=natural
# These run once for each code, or spend their time in the kernels that they call.
lib/codes/narrow/setup.c.o lib/codes/rs16.c.o: CFLAGS += -Os
lib/aes/gcm.c.o: CFLAGS += $(if $(filter aesgcm,$(CORES)),,-Os)
FOR_SIZE := lib/codes/narrow/rs_long_division drivers/fec lib/aes/gcm lib/aes/on_aesgcm
# The link sends each frame through this driver.
FOR_SIZE += $(if $(filter link,$(OMIT)),drivers/aesgcm)
# Bus accesses make the codes' inner loops far longer than custom instructions do.
ON_THE_BUS := $(shell grep 'define LGF_USES_CFU 0' $(HEADER))
FOR_SIZE += $(if $(ON_THE_BUS),$(patsubst %.c.o,%,$(filter lib/codes/%,$(OBJECTS))))
# Without this, the ULX3S's `full` has no room for them.
FOR_SIZE += $(if $(ON_THE_BUS),$(addprefix bench/,codes gf2m hqc mpint poly sweep))
$(FOR_SIZE:%=%.c.o): CFLAGS += $(if $(filter unrolled,$(OMIT)),-Os)
# Each call of these is long enough to share the code that saves registers.
LONG_CALLS := rs rs16 nand narrow/setup narrow/rs_long_division
LONG_CALLS += $(addprefix wide/,bch binary_% explicit exponents roots setup symbol_division)
$(filter $(LONG_CALLS:%=lib/codes/%.c.o),$(OBJECTS)): CFLAGS += -msave-restore
lib/link/link.c.o lib/image/image.c.o: CFLAGS += -msave-restore
# The study's time is in its kernels, which are assembly.
$(patsubst %,studies/radix/%.c.o,command csidh): CFLAGS += -Os -msave-restore
$(OBJECTS): CFLAGS += $(call job_flag,$(@:.o=)) $(call omission_flags,$(@:.o=))

# This changes when OMIT or the cores do, and then all is compiled again.
$(OBJECTS) shell.absent.c.o: shell.absent.c
shell.absent.c: FORCE
	@printf '%s\n' '/* OMIT=$(sort $(OMIT)) */' '#include "shell/shell.h"' $(ABSENT_COMMANDS) > $@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@
FORCE:

%.c.o: %.c
	$(compile)

crt0.o: $(CPU_DIRECTORY)/crt0.S
	$(assemble)
