/* Serial boot, in the protocol of LiteX's BIOS and litex_term.
 *
 * The new firmware goes where the shell is, so `load` runs from a copy on the stack. It may use no
 * other function or constant of the image, and the linker script sees to that. */

#include <generated/mem.h>
#include <string.h>
#include <system.h>

#include "bios/sfl.h"
#include "shell/machine/registers.h"

/* In cycles. The BIOS waits a quarter of a second, which in the simulator would be a long time. */
#ifdef CSR_HOST_WAITING_ADDR
#define ANSWER_PATIENCE 1000000
#else
#define ANSWER_PATIENCE (CONFIG_CLOCK_FREQUENCY / 4)
#endif
/* litex_term pauses for 0.2 s as it calibrates. */
#define FRAME_PATIENCE (8 * ANSWER_PATIENCE)

extern const uint32_t shell_loader_start[], shell_loader_end[];
extern char shell_stack_limit[], _fstack[];

struct words {
    char request[SFL_MAGIC_LEN + 1], answer[SFL_MAGIC_LEN + 1];
};

/* Leaves the first character that is no part of the answer, which may be a typed line's. */
static bool is_answered(const struct words *words) {
    for (int i = 0; i < SFL_MAGIC_LEN; i++)
        send_character(words->request[i]);
    for (int i = 0; i < SFL_MAGIC_LEN; take_character()) {
        if (!input_comes_within(ANSWER_PATIENCE))
            return false;
        /* A terminal may have left the second half of its CRLF in front. */
        char c = uart_rxtx_read();
        if ((i || c != '\n') && c != words->answer[i++])
            return false;
    }
    return true;
}

/* False if the sender has gone. */
static bool receive(struct sfl_frame *frame) {
    uint8_t *bytes = (uint8_t *)frame;
    frame->payload_length = 0;
    for (size_t i = 0; i < offsetof(struct sfl_frame, payload) + frame->payload_length; i++) {
        if (!input_comes_within(FRAME_PATIENCE))
            return false;
        bytes[i] = take_character();
    }
    return true;
}

/* CRC-16 with x^16 + x^12 + x^5 + 1, of the command and its payload. */
static bool is_sound(const struct sfl_frame *frame) {
    const uint8_t *bytes = (const uint8_t *)frame + offsetof(struct sfl_frame, cmd);
    uint16_t crc = 0;
    for (unsigned i = 0; i <= frame->payload_length; i++) {
        unsigned quotient = crc >> 8 ^ bytes[i];
        quotient ^= quotient >> 4;
        crc = crc << 8 ^ quotient << 12 ^ quotient << 5 ^ quotient;
    }
    return crc == (frame->crc[0] << 8 | frame->crc[1]);
}

static bool is_free_ram(uintptr_t address, uintptr_t stack, size_t stack_size) {
    return (address - MAIN_RAM_BASE < MAIN_RAM_SIZE || address - SRAM_BASE < SRAM_SIZE) &&
           address - stack >= stack_size;
}

/* Returns only while the shell is whole. After that it asks again until a whole image has come. */
static __attribute__((section(".loader"), noinline, noclone, flatten)) void
load(const struct words *words, uintptr_t stack, size_t stack_size) {
    for (bool overwritten = false;;) {
        struct sfl_frame frame;
        uintptr_t end = 0;
        bool complete = true;
        for (bool answered = is_answered(words); answered && receive(&frame);) {
            uintptr_t address = 0;
            for (int i = 0; i < 4; i++)
                address = address << 8 | frame.payload[i];
            int size = frame.payload_length - 4;
            char reply = SFL_ACK_SUCCESS;
            if (!is_sound(&frame)) {
                reply = SFL_ACK_CRCERROR;
            } else if (frame.cmd == SFL_CMD_ABORT) {
                answered = false;
            } else if (frame.cmd > SFL_CMD_JUMP || size < 0) {
                reply = SFL_ACK_UNKNOWN;
            } else if (frame.cmd == SFL_CMD_LOAD) {
                for (int i = 0; i < size && complete; i++)
                    if ((complete = is_free_ram(address, stack, stack_size))) {
                        *(volatile uint8_t *)address++ = frame.payload[4 + i];
                        end = address > end ? address : end;
                    }
                reply = complete ? SFL_ACK_SUCCESS : SFL_ACK_ERROR;
            } else if (complete) {
                /* A shell would take what the last image left here for its own checksum. */
                if (end % 4 == 0 && is_free_ram(end, stack, stack_size))
                    *(volatile uint32_t *)end = 0;
                send_character(reply);
                flush_cpu_dcache();
                flush_cpu_icache();
                ((void (*)(void))address)();
            } else {
                reply = SFL_ACK_ERROR;
            }
            send_character(reply);
        }
        if (!(overwritten |= end != 0))
            return;
        while (input_comes_within(ANSWER_PATIENCE))
            take_character();
    }
}

void machine_offer_serial_boot(void) {
    struct words words = {SFL_MAGIC_REQ, SFL_MAGIC_ACK};
    uint32_t copy[((uintptr_t)shell_loader_end - (uintptr_t)shell_loader_start) / 4];
    memcpy(copy, shell_loader_start, sizeof copy);
    __asm__ volatile("" : : "r"(copy) : "memory");
    flush_cpu_dcache();
    flush_cpu_icache();
    uintptr_t moved = (uintptr_t)copy + ((uintptr_t)load - (uintptr_t)shell_loader_start);
    ((__typeof__(load) *)moved)(&words, (uintptr_t)shell_stack_limit,
                                (uintptr_t)_fstack - (uintptr_t)shell_stack_limit);
    /* The request was part of this command's reply. */
    for (const char *c = words.request; *c; c++)
        machine_written = machine_checksum(machine_written, *c);
}
