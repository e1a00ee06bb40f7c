# The BIOS's command `litegf`, as a LiteX software package.

include ../include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak
FIRMWARE := $(abspath $(LIBLITEGF_BIOS_DIRECTORY)/..)
FOLDERS := liblitegf_bios

liblitegf_bios.a:

include $(FIRMWARE)/rules.mak
CFLAGS += -Os

liblitegf_bios.a: $(OBJECTS) answers.o
	@$(RM) $@
	$(AR) qcs $@ $^

answers.o: $(BUILDINC_DIRECTORY)/generated/litegf_answers.c
	$(compile)

-include answers.d
