/* From a key, a context and a message's pieces to the hash that is signed. */

#include "lib/mldsa/internal.h"

static int start(struct lgf_mldsa_message *message, const uint8_t tr[HASH], const uint8_t *context,
                 size_t context_size) {
    const uint8_t prefix[] = {0, context_size}; /* 0 is for the pure form */
    lgf_sponge_start(&message->sponge, LGF_SHAKE256);
    lgf_sponge_absorb(&message->sponge, tr, HASH);
    lgf_sponge_absorb(&message->sponge, prefix, sizeof prefix);
    return message->error = lgf_sponge_absorb(&message->sponge, context, context_size);
}

int lgf_mldsa_sign_start(struct lgf_mldsa_message *message, const struct lgf_mldsa *mldsa,
                         const uint8_t *sk, size_t sk_size, const uint8_t *context,
                         size_t context_size) {
    *message = (struct lgf_mldsa_message){.signs = true, .mldsa = mldsa, .key = sk};
    if (!mldsa || sk_size != mldsa->sk_bytes || context_size > LGF_MLDSA_MAX_CONTEXT_BYTES)
        return message->error = LGF_ERROR_LENGTH;
    return start(message, sk + SK_TR, context, context_size);
}

int lgf_mldsa_verify_start(struct lgf_mldsa_message *message, const struct lgf_mldsa *mldsa,
                           const uint8_t *pk, size_t pk_size, const uint8_t *context,
                           size_t context_size) {
    _Alignas(4) uint8_t tr[HASH];
    *message = (struct lgf_mldsa_message){.mldsa = mldsa, .key = pk};
    if (!mldsa || pk_size != mldsa->pk_bytes || context_size > LGF_MLDSA_MAX_CONTEXT_BYTES)
        return message->error = LGF_ERROR_LENGTH;
    message->error = lgf_sha3(LGF_SHAKE256, tr, HASH, pk, pk_size);
    return message->error ? message->error : start(message, tr, context, context_size);
}

int lgf_mldsa_update(struct lgf_mldsa_message *message, const uint8_t *piece, size_t size) {
    if (!message->error)
        message->error = lgf_sponge_absorb(&message->sponge, piece, size);
    return message->error;
}

int lgf_mldsa_message_hash(struct lgf_mldsa_message *message, bool signs, size_t signature_size,
                           uint8_t mu[HASH]) {
    if (!message->error && (!message->mldsa || message->signs != signs))
        message->error = LGF_MLDSA_OUT_OF_ORDER;
    if (!message->error && signature_size != message->mldsa->signature_bytes)
        message->error = LGF_ERROR_LENGTH;
    if (!message->error)
        lgf_sponge_squeeze(&message->sponge, mu, HASH);
    int ended = lgf_sponge_end(&message->sponge), error = message->error ? message->error : ended;
    message->error = error ? error : LGF_MLDSA_OUT_OF_ORDER;
    return error;
}
