/* The device's side of an X25519 + ML-KEM-768 key exchange, which both sides sign with Ed25519.
 * README.md has the messages. Each is a line of hexadecimal. */

#include <string.h>
#include <system.h>

#include "examples/console.h"
#include "lib/drbg.h"
#include "lib/ed25519.h"
#include "lib/mlkem.h"
#include "lib/secret.h"
#include "lib/x25519.h"
#include "provision.h"

enum { HASH = LGF_SHA256, SHARE = LGF_X25519_BYTES, SIGNATURE = LGF_ED25519_SIGNATURE_BYTES };

static const uint8_t label[] = "LiteGF example: X25519 + ML-KEM-768, Ed25519";
static struct lgf_ed25519_key identity;
static struct lgf_drbg generator;

static struct {
    uint8_t share[SHARE], pk[LGF_MLKEM768_PK_BYTES], signature[SIGNATURE];
} offer;

static struct {
    uint8_t ct[LGF_MLKEM768_CT_BYTES], signature[SIGNATURE];
} answer;

static struct {
    uint8_t x25519_key[SHARE], seed[LGF_MLKEM_SEED_BYTES], sk[LGF_MLKEM768_SK_BYTES];
    uint8_t shared[SHARE + LGF_MLKEM_SS_BYTES];
    uint8_t confirmation[HASH], session_key[HASH];
} secrets;

/* Reads the next line that isn't blank, and returns whether it had `size` bytes. */
static int receive(void *message, size_t size) {
    size_t count;
    char end;
    do {
        end = ' ';
        count = console_read_field(message, size, &end);
    } while (!count);
    return !console_end_line(&end) && count == size;
}

static void send(const void *message, size_t size) {
    static const char digits[] = "0123456789abcdef";
    for (const uint8_t *byte = message; size--; byte++)
        console_write((const char[]){digits[*byte >> 4], digits[*byte & 15], 0});
    console_write("\r\n");
}

/* The hash of the transcript so far. It carries on afterwards. */
static void peek(uint8_t digest[HASH], struct lgf_sha2 transcript) {
    lgf_sha2_finish(&transcript, digest);
}

/* NULL once `secrets` has the session's key, or else the cause. */
static const char *exchange(void) {
    const struct lgf_mlkem *kem = lgf_mlkem_level(768);
    uint8_t peer_share[SHARE], digest[HASH];
    if (!receive(peer_share, SHARE))
        return "the greeting is malformed";

    if (lgf_drbg_generate(&generator, secrets.x25519_key, SHARE, NULL, 0) ||
        lgf_x25519(offer.share, secrets.x25519_key, NULL) ||
        lgf_drbg_generate(&generator, secrets.seed, sizeof secrets.seed, NULL, 0) ||
        lgf_mlkem_keygen(kem, offer.pk, sizeof offer.pk, secrets.sk, sizeof secrets.sk,
                         secrets.seed))
        return "no keys could be made";
    if (lgf_x25519(secrets.shared, secrets.x25519_key, peer_share))
        return "the peer's share has small order";

    struct lgf_sha2 transcript;
    lgf_sha2_start(&transcript, LGF_SHA256);
    lgf_sha2_update(&transcript, label, sizeof label - 1);
    lgf_sha2_update(&transcript, identity.public_key, sizeof identity.public_key);
    lgf_sha2_update(&transcript, peer_identity, sizeof peer_identity);
    lgf_sha2_update(&transcript, peer_share, SHARE);
    lgf_sha2_update(&transcript, offer.share, SHARE);
    lgf_sha2_update(&transcript, offer.pk, sizeof offer.pk);
    peek(digest, transcript);
    if (lgf_ed25519_sign(&identity, offer.signature, digest, HASH))
        return "the offer could not be signed";
    send(&offer, sizeof offer);

    if (!receive(&answer, sizeof answer))
        return "the answer is malformed";
    lgf_sha2_update(&transcript, answer.ct, sizeof answer.ct);
    lgf_sha2_finish(&transcript, digest);
    if (lgf_ed25519_verify_vartime(peer_identity, answer.signature, digest, HASH))
        return "the peer's signature is wrong";

    static const uint8_t confirm[] = "confirmation", session[] = "session key";
    if (lgf_mlkem_decaps(kem, secrets.shared + SHARE, answer.ct, sizeof answer.ct, secrets.sk,
                         sizeof secrets.sk) ||
        lgf_hkdf(LGF_SHA256, secrets.confirmation, HASH, secrets.shared, sizeof secrets.shared,
                 digest, HASH, confirm, sizeof confirm - 1) ||
        lgf_hkdf(LGF_SHA256, secrets.session_key, HASH, secrets.shared, sizeof secrets.shared,
                 digest, HASH, session, sizeof session - 1))
        return "no key could be derived";
    send(secrets.confirmation, HASH);
    return NULL;
}

/* Whoever loads the image puts this after its last byte. The port won't do: a replay comes by it.
 */
extern struct {
    char mark[8];
    uint8_t bytes[48];
} boot_seed __asm__("_edata_rom");

/* NULL, or why the device must not start. A seed serves once, so after a reset there is none. */
static const char *start(void) {
    if (memcmp(boot_seed.mark, "new seed", sizeof boot_seed.mark))
        return "no fresh seed: start the device with `make run`";
    int error =
        lgf_drbg_seed(&generator, LGF_SHA256, boot_seed.bytes, sizeof boot_seed.bytes, NULL, 0);
    lgf_wipe(&boot_seed, sizeof boot_seed);
    /* The data cache would show the wipe even where the memory ignored it. */
    flush_cpu_dcache();
    if (*(volatile char *)boot_seed.mark)
        return "the seed can't be erased, so it would serve again";
    return error || lgf_ed25519_init(&identity, identity_seed) ? "the keys could not be loaded"
                                                               : NULL;
}

static void report(const char *cause) {
    console_write("error: ");
    console_write(cause);
    console_write("\r\n");
}

int main(void) {
    lgf_init();
    const char *refusal = start();
    while (refusal) {
        report(refusal);
        receive(NULL, 0);
    }
    for (;;) {
        const char *cause = exchange();
        if (cause)
            report(cause);
        /* Without a cause, an application would use secrets.session_key here. */
        lgf_wipe(&secrets, sizeof secrets);
    }
}
