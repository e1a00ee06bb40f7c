/* Checks the images on standard input, each after its size, against the policy in policy.h.
 * Each lies in a block of just that size, so that the sanitizer sees any byte too many. */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "policy.h"

enum { CUSTOM_TLV = 0xa0 };

static void print_hex(const uint8_t *bytes, size_t size) {
    putchar(' ');
    while (size--)
        printf("%02x", *bytes++);
}

int main(void) {
    for (uint32_t size; fread(&size, sizeof size, 1, stdin);) {
        size_t misalignment = size % 4, custom_size;
        uint8_t *block = malloc(misalignment + size), *bytes = block + misalignment;
        assert(fread(bytes, 1, size, stdin) == size);
        struct lgf_image image;
        static const struct lgf_image zeros;
        memset(&image, 0xa5, sizeof image);
        int error = lgf_image_verify_vartime(&image, bytes, size, &image_policy);
        assert(!error || !memcmp(&image, &zeros, sizeof image));
        const uint8_t *custom = lgf_image_find(&image, CUSTOM_TLV, &custom_size);
        struct lgf_image_version v = image.version;
        printf("%s %u.%u.%u+%u %u %u", lgf_error_name(error), v.major, v.minor, v.revision, v.build,
               image.security_counter, image.address);
        print_hex(image.body, image.body_size);
        print_hex(custom, custom_size);
        putchar('\n');
        free(block);
    }
}
