# BUILD_DIR is the output of a LiteX build that has liblitegf, and the cores for the key.
BUILD_DIR ?= build/sim
# A private key of P-256, Ed25519 or ML-DSA. Only this default is made if it is missing.
KEY ?= key.pem
ifeq ($(filter key.pem,$(KEY))$(wildcard $(KEY)),)
$(error KEY=$(KEY) doesn't exist)
endif
# More options for `imgtool sign`, and for `litegf image policy`.
SIGN ?=
POLICY ?=
# The loader has the code memory below this address, and the image all that is left.
SLOT := 0x40008000

SOFTWARE := $(BUILD_DIR)/software
include $(SOFTWARE)/include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak

CFLAGS += -I$(LIBLITEGF_DIRECTORY)/.. -DSLOT=$(SLOT) -msmall-data-limit=0
LIBRARIES := litegf c base compiler_rt
main_ram = $$(sed -n 's/^.define MAIN_RAM_$(1) \(0x[0-9a-f]*\).*/\1/p' $(SOFTWARE)/include/generated/mem.h)
IMGTOOL = imgtool sign --version 1.0.0 --header-size 32 --pad-header --overwrite-only \
	--slot-size $$(($(call main_ram,BASE) + $(call main_ram,SIZE) - $(SLOT))) $(SIGN)

.DELETE_ON_ERROR:
.PRECIOUS: %.bin %.elf
all: loader.bin app.signed

# KEY and the options may differ each time, however old the files.
.PHONY: all always

# `make -B` comes here even for a key that exists.
key.pem:
	umask 077; test -e $@ || imgtool keygen --type ecdsa-p256 --key $@

policy.h: $(KEY) always
	litegf image policy $< $(POLICY) > $@

# imgtool has no ML-DSA, so that signature is added to an image without one.
%.signed: %.bin policy.h
	if grep -q lgf_image_mldsa policy.h; \
	then $(IMGTOOL) $< $*.unsigned && litegf image sign $(KEY) $*.unsigned - > $@; \
	else $(IMGTOOL) --key $(KEY) $< $@; fi

%.bin: %.elf
	$(OBJCOPY) -O binary $< $@

loader.elf: policy.h
app.elf: LDFLAGS += -Wl,--section-start=.text=$(SLOT)

%.elf: crt0.o %.c $(SOFTWARE)/liblitegf/liblitegf.a
	$(CC) $(LDFLAGS) -T $(SOC_DIRECTORY)/software/demo/linker.ld -N -o $@ $(filter %.c %.o,$^) \
		-Wl,--gc-sections $(LIBRARIES:%=-L$(SOFTWARE)/lib%) \
		-Wl,--start-group $(LIBRARIES:%=-l%) -Wl,--end-group

crt0.o: $(CPU_DIRECTORY)/crt0.S $(SOFTWARE)/include/generated/variables.mak
	$(assemble)
