INCLUDE generated/output_format.ld
INCLUDE generated/regions.ld
/* The Makefile says which memory `variables` is. */
INCLUDE shell.variables.ld
ENTRY(_start)

STACK_SIZE = 4K;
SMALLEST_ARENA = 2K;

NOCROSSREFS_TO(.text .loader)
NOCROSSREFS_TO(.rodata .loader)

SECTIONS
{
	.text :
	{
		KEEP(*crt0*(.text))
		/* The data cache maps 4 KiB directly, and the stack takes the last of those lines. */
		*sha2/compress.c.o(.rodata .rodata.*)
		/* The instruction cache maps 4 KiB directly. Streams and whole messages both pass through
		 * aesgcm's driver, so they lie on either side of it. */
		*lib/aes/gcm.c.o(.text.*_start .text.*_finish .text.find_tag* .text.end_hash*)
		*lib/aes/on_aesgcm.c.o(.text.*_close .text.begin_hash* .text.end_hash*)
		*bench/sweep.c.o(.text.*_in_pieces*)
		*lib/aes/gcm.c.o(.text.*_encrypt)
		*lib/aes/ctr.c.o(.text .text.*)
		*lib/aes/on_aesgcm.c.o(.text.*crypt .text.use_*)
		*lib/aes/on_aesgcm.c.o(.text.visit* .text.run_* .text.begin* .text.leave*)
		*lib/link/*(.text.seal_frame* .text.read_words*)
		*drivers/aesgcm.c.o(.text.by_* .text.*_move* .text.*_end* .text.*_begin*)
		*drivers/aesgcm.c.o(.text.*_set_key .text.*_wipe .text.*_await)
		*shell/commands/gcm.c.o(.text.run_timed*)
		*lib/aes/gcm.c.o(.text.*_init .text.*_seal .text.*_open)
		*lib/aes/on_aesgcm.c.o(.text.*_init .text.*_seal)
		*drivers/aesgcm.c.o(.text.*_seal)
		*lib/aes/on_aesgcm.c.o(.text.*_open)
		*drivers/aesgcm.c.o(.text.*_open)
		*lib/link/*(.text.*_await)
		*lib/link/*(.text.receive_packets*)
		*lib/link/*(.text.read_verdict* .text.decrypt* .text.fecf*)
		*drivers/fec.c.o(.text.*_await .text.lgf_fec_??code)
		*drivers/dma.c.o(.text.*_reserve .text.launch* .text.collect* .text.*_wait .text.*_start)
		*drivers/dma.c.o(.text.*_run_reserved)
		*drivers/channel.c.o(.text.*_next* .text.*_judge .text.*_receive)
		/* On simd, a message goes back and forth between these. */
		*lib/aes/on_simd.c.o(.text .text.*)
		*lib/aes/gcm.c.o(.text .text.*)
		/* A hash goes back and forth between these three. */
		*shell/commands/sha3.c.o(.text .text.*)
		*lib/hashes/sha3/sha3.c.o(.text .text.*)
		*drivers/keccak.c.o(.text.*_run .text.*_behind .text.*_catch_up .text.*_to_polymul)
		/* HQC passes through all of these for each of its transfers. */
		*drivers/keccak.c.o(.text .text.*)
		*drivers/dma.c.o(.text.*_ram .text.*_words)
		*drivers/polymul.c.o(.text.run_words* .text.*_relay .text.*_b .text.*_loaded .text.*_wait)
		*drivers/hqc.c.o(.text.ready* .text.*_clear .text.*_add .text.*_polymul .text.*_noise .text.*_keccak)
		*lib/hqc/hash.c.o(.text .text.*)
		*lib/hqc/pke_on_core.c.o(.text.*_encrypt)
		/* A lone product goes back and forth between these and the DMA's code. */
		*drivers/polymul.c.o(.text.*_words* .text.multiply* .text.*_begin .text.*mul_mul)
		/* Where HQC isn't linked, these follow the DMA's code, which ML-KEM passes through. */
		*drivers/lattice.c.o(.text .text.*)
		*lib/mlkem/*(.text .text.*)
		/* One miss would add half to these in a small field, so they lie around their caller. */
		*(.text.lgf_gf2m_sqr)
		*(.text.lgf_gf2m_mul)
		*shell/commands/gf2m.c.o(.text.gf2m)
		*(.text.lgf_gf2m_add)
		*(.text.lgf_gf2m_reduce)
		*drivers/gf2m.c.o(.text.delivery_*)
		/* A hash passes through the first seven, and HMAC through the last seven. */
		*sha2/compress.c.o(.text .text.*)
		*drivers/sha2.c.o(.text.*_wide .text.absorb* .text.*_narrow)
		*sha2/sha2.c.o(.text.lgf_sha2 .text.in_steps .text.*_finish)
		*sha2/sha2.c.o(.text.*_update)
		*sha2/sha2.c.o(.text .text.*)
		*(.text.lgf_wipe)
		*drivers/sha2.c.o(.text.*_block .text.*_half)
		*sha2/hmac.c.o(.text.*_start .text.*_update .text.*_next)
		*sha2/drbg.c.o(.text.next_value .text.*_update .text.*_seed .text.*_output)
		*sha2/hmac.c.o(.text.lgf_hmac .text.*_finish)
		/* Other drivers and libraries lie together, so that they seldom share a line's index. */
		*drivers/*(.text .text.*)
		*support/*(.text .text.*)
		/* The wide codes' inner loops call the code that saves registers, so it lies among them. */
		*lib/aes/*(.text .text.*)
		*(.text.lgf_rs_syndromes)
		EXCLUDE_FILE(*wide/s*) *lib/codes/*(.text .text.*)
		*shell/machine/frames.S.o(.text)
		*lib/*(.text .text.*)
		/* So does the code that each character of a line or a reply passes through. */
		*(.text.tokens_feed)
		*shell/terminal/checked.c.o(.text .text.*)
		*shell/machine/uart.c.o(.text .text.*)
		*shell/terminal/editor.c.o(.text .text.*)
		*(.text.draft_insert)
		*shell/runtime/reply.c.o(.text .text.*)
		*(.text .text.*)
	} > main_ram

	/* It runs from a copy, while the rest is overwritten. */
	.loader : ALIGN(4)
	{
		shell_loader_start = .;
		*(.loader)
		. = ALIGN(4);
		shell_loader_end = .;
	} > main_ram

	.rodata :
	{
		. = ALIGN(8);
		__start_shell_entries = .;
		KEEP(*(shell_entries))
		__stop_shell_entries = .;
		*(.rodata .rodata.* .srodata .srodata.*)
		. = ALIGN(8);
	} > main_ram

	.data :
	{
		_fdata = .;
		*(.data .data.* .sdata .sdata.*)
		. = ALIGN(8);
		_edata = .;
	} > variables AT > main_ram

	.bss (NOLOAD) :
	{
		_fbss = .;
		*(.sbss .sbss.* .bss .bss.* COMMON)
		. = ALIGN(32);
		_ebss = .;
		/* Reserved here so that the link fails where they don't fit. */
		. += SMALLEST_ARENA + STACK_SIZE;
	} > variables

	/DISCARD/ : { *(.eh_frame .eh_frame_hdr) }
}

_fdata_rom = LOADADDR(.data);
_fstack = ORIGIN(variables) + LENGTH(variables);
shell_stack_limit = _fstack - STACK_SIZE;
shell_arena_start = _ebss;
shell_arena_end = shell_stack_limit;
