/* Internal: LiteX's irq_getie and irq_setie, which do nothing where there are no interrupts. */
#pragma once

#if __has_include(<generated/soc.h>)
#include <generated/soc.h>
#endif

#ifdef CONFIG_CPU_HAS_INTERRUPT
#include <irq.h>
#else
#define irq_getie() 0u
#define irq_setie(enabled) ((void)(enabled))
#endif
