# Works out from features.mak what the shell of this SoC is built from.

HEADER := $(firstword $(wildcard $(addsuffix /generated/litegf.h,$(BUILDINC_DIRECTORY) $(C_INCLUDE_PATH))))
ifeq ($(HEADER),)
$(error $(BUILD_DIR) has no generated/litegf.h: add a LiteGF core to that SoC)
endif
cores_marked = $(filter-out dma,$(shell sed -n 's/^.define LGF_HAS_\([A-Z0-9_]*\) $1$$/\1/p' $(HEADER) | tr A-Z a-z))
CORES := $(call cores_marked,1)
sources_of_cores = $(foreach core,$1,drivers/$(core).c shell/selftests/$(core).c bench/$(core).c)
NEEDED := $(call sources_of_cores,$(CORES))
LISTED := $(call sources_of_cores,$(call cores_marked,0))

# The first of the needs $1 that the SoC doesn't meet.
unmet = $(firstword $(foreach need,$1,$(if $(filter $(subst |, ,$(need)),$(CORES)),,$(need))))

define add_feature
FEATURES += $1
$1.sources := shell/commands/$1.c $3
$1.flags := $(or $4,-DSHELL_OMITTED=1)
$1.job := SHELL_JOB_$(JOB)
$1.lacks := $(firstword $(subst |, ,$(call unmet,$2)))
endef
feature = $(eval $(add_feature))
include $(FIRMWARE)/features.mak

ifneq ($(filter-out $(FEATURES),$(OMIT)),)
$(error can't omit '$(firstword $(filter-out $(FEATURES),$(OMIT)))'; choose from $(sort $(FEATURES)))
endif

LISTED += $(foreach name,$(FEATURES),$($(name).sources))
NEEDED += $(foreach name,$(FEATURES),$(if $($(name).lacks),,$($(name).sources)))
# The study's assembly needs a CPU that multiplies.
ARCHITECTURE := $(patsubst -march=%,%,$(filter -march=%,$(CPUFLAGS)))
ifeq ($(findstring m,$(or $(ARCHITECTURE),m)),)
NEEDED := $(filter-out studies/radix/% bench/mpint.c,$(NEEDED))
LISTED += bench/mpint.c
endif
unneeded = $(filter-out $(NEEDED),$(filter $(LISTED),$1))
job_flag = $(addprefix -DSHELL_JOB=,$($(patsubst shell/commands/%.c,%,$1).job))
omission_flags = $(foreach name,$(OMIT),$(if $(filter $($(name).sources),$1),$($(name).flags)))

# Lines of C for the commands that aren't compiled, so that each can name the core that it lacks.
HASH := \#
ABSENT_COMMANDS := $(foreach name,$(sort $(FEATURES)),$(and $($(name).lacks), \
	$(wildcard $(FIRMWARE)/shell/commands/$(name).c), \
	'$(HASH)undef SHELL_JOB' '$(HASH)define SHELL_JOB $($(name).job)' \
	'SHELL_ABSENT($(name), $(shell echo $($(name).lacks) | tr a-z A-Z));'))
