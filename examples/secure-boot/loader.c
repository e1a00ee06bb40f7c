/* Reads an MCUboot image from the serial port, and starts it only if it meets the policy. */

#include <generated/mem.h>
#include <generated/soc.h>
#include <stdbool.h>
#include <string.h>
#include <system.h>

#include "examples/console.h"
#include "lib/image.h"
#include "lib/secret.h"
#include "policy.h"

extern uint8_t _edata_rom[]; /* where the loader ends, from the linker script */
static uint8_t *const slot = (uint8_t *)SLOT;
#define SLOT_BYTES (MAIN_RAM_BASE + MAIN_RAM_SIZE - SLOT)

/* A pause ends a file. It lasts 0.1 s or more, as a poll takes ten cycles or more. The simulator's
 * cycles are slow, so it needs fewer. */
#ifdef CSR_HOST_WAITING_ADDR
#define PAUSE_POLLS 50000
#else
#define PAUSE_POLLS (CONFIG_CLOCK_FREQUENCY / 100)
#endif

static bool pauses(void) {
    for (unsigned polls = 0; polls < PAUSE_POLLS; polls++)
        if (!uart_rxempty_read())
            return false;
    return true;
}

/* Why the next image is refused, or NULL if its body is now at the start of the slot. */
static const char *receive(void) {
    size_t size = 0;
    bool fits;
    do { /* What doesn't fit may be only padding. */
        uint8_t byte = console_read_byte();
        if ((fits = size < SLOT_BYTES))
            slot[size++] = byte;
    } while (!pauses());

    struct lgf_image image;
    int error = lgf_image_verify_vartime(&image, slot, size, &image_policy);
    if (error == LGF_IMAGE_CUT_SHORT && !fits)
        return "the image is larger than the slot";
    if (error)
        return lgf_error_meaning(error);
    if (image.address && image.address != SLOT)
        return "the image is built for another address";

    memmove(slot, image.body, image.body_size);
    /* Nobody has signed what lies past the image, nor what is left of refused ones. */
    lgf_wipe(slot + image.body_size, SLOT_BYTES - image.body_size);
    return NULL;
}

int main(void) {
    lgf_init();
    if ((uintptr_t)_edata_rom > SLOT) {
        console_write("error: the loader reaches into the slot; raise SLOT\r\n");
        return 1;
    }
    console_write("loader: waiting for an image\r\n");
    for (const char *cause; (cause = receive());) {
        console_write("refused: ");
        console_write(cause);
        console_write("\r\n");
    }
    console_write("loader: the signature is right\r\n");
    flush_cpu_dcache();
    flush_cpu_icache();
    ((void (*)(void))slot)();
}
