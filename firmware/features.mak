# The shell's features: each word of --omit, the cores that it needs, and its sources.
#
#   $(call feature,NAME,CORES,SOURCES[,FLAGS])
#
# A feature needs all of CORES, where a|b means either. Its sources are SOURCES, in which % matches
# anything, and shell/commands/NAME.c. A source is compiled if the SoC has the cores for any feature
# that lists it, or if none does. A core's drivers/CORE.c, shell/selftests/CORE.c and bench/CORE.c
# need no row: they come with that core.
#
# An omitted feature's sources are compiled with FLAGS. Without FLAGS its commands aren't linked,
# but its self-tests are, as other commands may use the same core.

# Each JOB is a group of `help`, from shell/shell.h, for the commands below it.
JOB := EVERYDAY
$(call feature,bench,,)
$(call feature,help,,)
$(call feature,info,,)
$(call feature,selftest,,)
EDITING := shell/terminal/editor.c shell/runtime/vocabulary.c shell/commands/help.c
$(call feature,history,,$(EDITING),-DSHELL_HISTORY=0)
$(call feature,completion,,$(EDITING),-DSHELL_COMPLETION=0)

JOB := SYSTEM
$(call feature,boot,,)
$(call feature,mem,,)

JOB := FIELDS
$(call feature,gf,simd,)
$(call feature,gf2m,gf2m,)
$(call feature,modmul,modmul,)
$(call feature,poly,polymul,lib/poly/% bench/poly%)
$(call feature,fp,mpint,lib/fp/% studies/radix/%)

JOB := CODES
CODES := lib/codes/% shell/code_arguments.c bench/codes%
$(call feature,rs,simd,$(CODES) shell/blocks.c)
$(call feature,bch,simd,$(CODES))
$(call feature,nand,simd,$(CODES) shell/blocks.c)
$(call feature,wide,simd,shell/commands/rs.c shell/commands/bch.c bench/wide_codes.c,-DSHELL_WIDE_CODES=0)
$(call feature,fec,fec,shell/blocks.c bench/dma.c)
$(call feature,channel,channel,)

JOB := CIPHERS
$(call feature,aes,simd|aesgcm,lib/aes/% bench/aes%)
$(call feature,gcm,simd|aesgcm,lib/aes/%)
$(call feature,link,fec aesgcm,lib/link/%)
$(call feature,sha2,,)
$(call feature,sha3,,)

JOB := KEYS
$(call feature,ecdh,gf2m|simd|mpint,lib/curves/binary/% shell/prime_curves.c bench/ecdh% bench/gf2m_%)
$(call feature,binary,gf2m|simd|mpint,shell/commands/ecdh.c,-DSHELL_BINARY_CURVES=0)
$(call feature,unrolled,gf2m|simd,lib/curves/binary/% bench/gf2m_simd.c bench/ecdh%,-Os -DLGF_GF2M_UNROLLED=0)
# `image` would keep their libraries linked, so it goes when any of the three signatures does.
IMAGE := shell/commands/image.c
$(call feature,ecdsa,mpint,lib/curves/prime/% shell/prime_curves.c $(IMAGE))
$(call feature,ed25519,mpint,lib/curves/curve25519/ed% $(IMAGE))
$(call feature,x25519,mpint,lib/curves/curve25519/x25519.c)
$(call feature,csidh,mpint,lib/csidh/%)
$(call feature,hqc,polymul simd,lib/hqc/% bench/hqc.c)
$(call feature,mlkem,lattice keccak,lib/mlkem/%)
$(call feature,mldsa,lattice keccak,lib/mldsa/% $(IMAGE))
$(call feature,image,mpint|lattice,lib/image/% bench/image.c)
