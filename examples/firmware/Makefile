# BUILD_DIR is the output of a LiteX build that has the simd core and liblitegf.
BUILD_DIR ?= build/sim
SOFTWARE := $(BUILD_DIR)/software
include $(SOFTWARE)/include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak

# LiteX 2024.12's linker script has no place for small constants, which would misalign the data.
CFLAGS += -msmall-data-limit=0
LIBRARIES := litegf c base compiler_rt

firmware.bin: firmware.elf
	$(OBJCOPY) -O binary $< $@

# crt0.o comes first: PicoRV32's keeps words in .bss without aligning them.
firmware.elf: crt0.o main.c $(SOFTWARE)/liblitegf/liblitegf.a
	$(CC) $(LDFLAGS) -T $(SOC_DIRECTORY)/software/demo/linker.ld -N -o $@ $(filter %.c %.o,$^) \
		-Wl,--gc-sections $(LIBRARIES:%=-L$(SOFTWARE)/lib%) \
		-Wl,--start-group $(LIBRARIES:%=-l%) -Wl,--end-group

# LiteX's linker script finds the start-up code by this name.
crt0.o: $(CPU_DIRECTORY)/crt0.S $(SOFTWARE)/include/generated/variables.mak
	$(assemble)
