# BUILD_DIR is the output of a LiteX build that has mpint, keccak, lattice and liblitegf.
BUILD_DIR ?= build/sim
# The command that starts an image, less the image's name.
LOAD ?= litegf sim --preset pq --pty --firmware
SOFTWARE := $(BUILD_DIR)/software
include $(SOFTWARE)/include/generated/variables.mak
include $(SOC_DIRECTORY)/software/common.mak

CFLAGS += -I$(LIBLITEGF_DIRECTORY)/.. -msmall-data-limit=0
LIBRARIES := litegf c base compiler_rt
# An Ed25519 key's DER ends with its 32 bytes.
KEY_BYTES := tail -c 32 | od -An -v -tx1 | sed 's/ /,0x/g; s/^,//; s/$$/,/'
# The last bytes of another key would pass for one, and those of a P-256 key are public.
require = held=$$(openssl pkey $(3) -in $(1) -text_pub -noout 2> /dev/null | \
	sed -En 's/^ASN1 OID: (.*)|^(.+) Public-Key:/a key of \1\2/p; s/^Modulus:/a key of RSA/p'); \
	test "$$held" = "a key of ED25519" || \
	{ echo "error: $(1) holds $${held:-no $(2) key}; it must be an Ed25519 $(2) key" >&2; exit 1; }

.DELETE_ON_ERROR:
.PRECIOUS: %.pem
all: device.bin device.pub

# Each start gets a seed of its own, in a private copy of the image that lasts as long as the run.
.PHONY: all run always
run: all
	@image=$$(mktemp) && trap 'rm -f "$$image"' EXIT && trap 'exit 1' HUP INT TERM && \
	{ cat device.bin && printf 'new seed' && openssl rand 48; } > "$$image" && $(LOAD) "$$image"

# `make -B` comes here even for a key that exists.
%.pem:
	umask 077; test -e $@ || openssl genpkey -algorithm ed25519 -out $@

# A key that was moved here may be older than what was made from the last one.
device.pub: device.pem always
	openssl pkey -in $< -pubout -out $@

# Bring your peer's, or one is made with its peer.pem.
peer.pub:
	test -e $@ || { $(MAKE) peer.pem && openssl pkey -in peer.pem -pubout -out $@; }

# What the device is given: its own key, and the peer's public key.
provision.h: device.pem peer.pub always
	@$(call require,device.pem,private)
	@$(call require,peer.pub,public,-pubin)
	umask 077; { \
	echo "static const uint8_t identity_seed[] = {"; \
	openssl pkey -in device.pem -outform DER | $(KEY_BYTES); \
	echo "}, peer_identity[] = {"; \
	openssl pkey -pubin -in peer.pub -outform DER | $(KEY_BYTES); \
	echo "};"; } > $@

device.bin: device.elf
	umask 077; $(OBJCOPY_normal) -O binary $< $@
	chmod 600 $@

device.elf: crt0.o device.c provision.h $(SOFTWARE)/liblitegf/liblitegf.a
	umask 077; $(CC_normal) $(LDFLAGS) -T $(SOC_DIRECTORY)/software/demo/linker.ld -N -o $@ \
		$(filter %.c %.o,$^) -Wl,--gc-sections $(LIBRARIES:%=-L$(SOFTWARE)/lib%) \
		-Wl,--start-group $(LIBRARIES:%=-l%) -Wl,--end-group
	chmod 600 $@

crt0.o: $(CPU_DIRECTORY)/crt0.S $(SOFTWARE)/include/generated/variables.mak
	$(assemble)
