# Compiles the sources in $(FOLDERS) to $(OBJECTS), for the shell and the library alike.

# LiteX's headers become system headers, so that only our own code answers to -Wextra -Werror.
INCLUDES := $(patsubst -I%,-isystem %,$(INCLUDES)) -I$(FIRMWARE)
CFLAGS += -std=gnu11 -O2 -g1 -fbuiltin -fno-exceptions -ffunction-sections -fdata-sections
CFLAGS += -fno-tree-loop-distribute-patterns -Wextra -Werror
# LiteX 2024.12's linker script has no place for small constants (.srodata) or unwinding tables.
# The linker would put them before the variables' first values, and misalign those.
CFLAGS += -fno-asynchronous-unwind-tables $(if $(filter riscv,$(CPUFAMILY)),-msmall-data-limit=0)

# These run once for each code or image.
lib/codes/wide/setup.c.o lib/codes/wide/binary_setup.c.o lib/image/image.c.o: CFLAGS += -Os

SOURCES := $(sort $(shell cd $(FIRMWARE) && find $(FOLDERS) -name "*.[cS]"))
# The instruction cache is direct-mapped, so each decoder's steps are linked side by side.
SIDE_BY_SIDE := $(patsubst %,lib/codes/%.c,bch narrow/bch narrow/locator narrow/rs \
	narrow/rs_division rs narrow/stored_locator narrow/setup \
	wide/bch wide/binary_errors wide/binary_division nand rs16)
SOURCES := $(foreach source,$(filter-out $(SIDE_BY_SIDE),$(SOURCES)), \
	$(if $(filter lib/codes/wide/binary_setup.c,$(source)),$(SIDE_BY_SIDE)) $(source))
lib/codes/narrow/rs.c.o: CFLAGS += -fno-toplevel-reorder
# The library takes them all, and the shell leaves out those that its SoC can't run.
OBJECTS := $(addsuffix .o,$(filter-out $(call unneeded,$(SOURCES)),$(SOURCES)))

$(OBJECTS): %.o: $(FIRMWARE)/%
	@mkdir -p $(@D)
	$(compile)

# The error-correcting codes keep no secrets. With link-time optimisation, the header's assembler
# macros would reach the user's code too.
WITH_SECRETS := $(filter-out lib/codes/% shell/% bench/%,$(filter %.c.o,$(OBJECTS)))
ifneq ($(LTO),1)
$(WITH_SECRETS): CFLAGS += -include $(FIRMWARE)/drivers/jump_padding.h
endif

# A visit to aesgcm passes through all of this and the driver, which overfill the instruction cache.
lib/aes/on_aesgcm.c.o: CFLAGS += -freorder-blocks-algorithm=simple -fno-thread-jumps

# That pass would hold SHA-2's schedule in registers, and spend more on moving them than on loads.
lib/hashes/sha2/compress.c.o: CFLAGS += -fno-predictive-commoning
# Without the core, nearly all the time is spent there, and the shell needs the room.
$(patsubst %,lib/hashes/sha2/%.c.o,sha2 hmac hkdf drbg) shell/commands/sha2.c.o: \
	CFLAGS += $(if $(call unneeded,drivers/sha2.c),-Os)

# -MD, unlike -MMD, lists system headers too, and so the generated ones.
-include $(OBJECTS:.o=.d)
