/* What LiteX's start-up code calls beside `main`. The shell has no constructors and enables no
 * interrupts, and doesn't link the library that holds LiteX's own versions. */

/* After 2025.12. */
void litex_startup_init(void);
void litex_startup_init(void) {
}

/* On CPUs with a platform-level interrupt controller, such as VexRiscv-SMP. */
void plic_init(void);
void plic_init(void) {
}
