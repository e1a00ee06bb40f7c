# Builds shell.bin in the current folder, against the output of a LiteX build:
#   make -f PATH/Makefile BUILD_DIR=build/sim [OMIT="hqc bench"] [EXTRA_SOURCES=mine.c]

FIRMWARE := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
include $(BUILD_DIR)/software/include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak
ifeq ($(LIBC_MODE),minimal)
$(error the shell needs the whole C library: run LiteX again with --libc-mode full)
endif
FOLDERS := support drivers lib shell $(filter-out $(OMIT),bench)

shell.bin: shell.elf
	$(OBJCOPY) -O binary $< $@

include $(FIRMWARE)/rules.mak
# A folder may add objects of its own.
-include $(FOLDERS:%=$(FIRMWARE)/%/rules.mak)

# Their benchmark would link the wide codes again.
OBJECTS := $(filter-out $(if $(filter wide,$(OMIT)),bench/codes16.c.o),$(OBJECTS))

shell.elf: $(OBJECTS) $(EXTRA_SOURCES:%=%.o) crt0.o $(FIRMWARE)/shell/linker.ld
	$(CC) $(LDFLAGS) -T $(FIRMWARE)/shell/linker.ld -N -o $@ $(filter %.o,$^) \
		-Wl,--gc-sections,-Map,shell.map \
		-L$(BUILD_DIR)/software/libc -L$(BUILD_DIR)/software/libcompiler_rt -lc -lcompiler_rt

# Parsing and printing are never timed, so commands are compiled for size.
UNTIMED := commands/% selftests/% arena blocks code_arguments entries main prime_curves reply
$(UNTIMED:%=shell/%.c.o): CFLAGS += -Os
$(OMIT:%=shell/commands/%.c.o): CFLAGS += -DSHELL_OMITTED=1
ifneq ($(filter wide,$(OMIT)),)
shell/commands/rs.c.o shell/commands/bch.c.o: CFLAGS += -DSHELL_WIDE_CODES=0
endif
ifneq ($(filter unrolled,$(OMIT)),)
lib/ecdh/%.c.o bench/gf2m_simd.c.o: CFLAGS += -Os -DLGF_GF2M_UNROLLED=0
endif
ifneq ($(filter binary,$(OMIT)),)
shell/commands/ecdh.c.o: CFLAGS += -DSHELL_BINARY_CURVES=0
endif

%.c.o: %.c
	$(compile)

crt0.o: $(CPU_DIRECTORY)/crt0.S
	$(assemble)
