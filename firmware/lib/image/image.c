#include <string.h>

#include "lib/image/internal.h"
#include "lib/sha2.h"
#include "support/little_endian.h"

enum { DEPENDENCY_VERSION = 4, DEPENDENCY_BYTES = 12, COUNTER_BYTES = 4 };

struct tlv {
    uint16_t type;
    struct span value;
};

struct parts {
    struct span body, protected_tlvs, other_tlvs, signed_bytes;
};

static uint16_t load_le16(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8;
}

/* Every length from an image goes through here, so none is ever added to another. */
static bool take(struct span *rest, size_t size, struct span *taken) {
    if (size > rest->size)
        return false;
    *taken = (struct span){rest->bytes, size};
    *rest = (struct span){rest->bytes + size, rest->size - size};
    return true;
}

/* False at the area's end, and at a TLV that would pass it. */
static bool next_tlv(struct span *area, struct tlv *tlv) {
    struct span rest = *area, tag;
    if (!take(&rest, TAG_BYTES, &tag) || !take(&rest, load_le16(tag.bytes + 2), &tlv->value))
        return false;
    tlv->type = load_le16(tag.bytes);
    *area = rest;
    return true;
}

static int take_area(struct span *rest, uint16_t magic, struct span *tlvs) {
    struct span tag;
    if (!take(rest, TAG_BYTES, &tag))
        return LGF_IMAGE_CUT_SHORT;
    size_t size = load_le16(tag.bytes + 2);
    if (load_le16(tag.bytes) != magic || size < TAG_BYTES)
        return LGF_IMAGE_MALFORMED;
    if (!take(rest, size - TAG_BYTES, tlvs))
        return LGF_IMAGE_CUT_SHORT;
    struct span unread = *tlvs;
    for (struct tlv tlv; next_tlv(&unread, &tlv);) {
    }
    return unread.size ? LGF_IMAGE_MALFORMED : LGF_OK;
}

static int split(struct span rest, struct parts *parts) {
    const uint8_t *header = rest.bytes;
    if (rest.size < sizeof(uint32_t) || lgf_load_le32(header) != LGF_IMAGE_MAGIC)
        return LGF_IMAGE_NO_MAGIC;
    if (rest.size < HEADER_BYTES)
        return LGF_IMAGE_CUT_SHORT;
    size_t header_size = load_le16(header + HEADER_SIZE);
    size_t protected_size = load_le16(header + HEADER_PROTECTED_SIZE);
    size_t body_size = lgf_load_le32(header + HEADER_BODY_SIZE);
    if (header_size < HEADER_BYTES || !body_size)
        return LGF_IMAGE_MALFORMED;
    struct span padded_header;
    if (!take(&rest, header_size, &padded_header) || !take(&rest, body_size, &parts->body))
        return LGF_IMAGE_CUT_SHORT;
    parts->protected_tlvs = (struct span){rest.bytes, 0};
    if (protected_size) {
        int error = take_area(&rest, LGF_IMAGE_AREA_PROTECTED, &parts->protected_tlvs);
        if (error)
            return error;
        if (TAG_BYTES + parts->protected_tlvs.size != protected_size)
            return LGF_IMAGE_MALFORMED;
    }
    parts->signed_bytes = (struct span){header, rest.bytes - header};
    return take_area(&rest, LGF_IMAGE_AREA_UNPROTECTED, &parts->other_tlvs);
}

/* LGF_OK, or `otherwise` unless `digest` is SHA-2's of its size. */
static int check_digest(struct span digest, struct span message, int otherwise) {
    uint8_t right[LGF_SHA2_MAX_BYTES];
    if (digest.size != LGF_SHA256 && digest.size != LGF_SHA384 && digest.size != LGF_SHA512)
        return otherwise;
    int error = lgf_sha2(digest.size, right, message.bytes, message.size);
    return error ? error : memcmp(right, digest.bytes, digest.size) ? otherwise : LGF_OK;
}

static int check_key(struct tlv name, struct span key) {
    if (name.type == LGF_IMAGE_TLV_KEY_HASH)
        return check_digest(name.value, key, LGF_IMAGE_OTHER_KEY);
    bool same = name.type == LGF_IMAGE_TLV_KEY && name.value.size == key.size &&
                !memcmp(name.value.bytes, key.bytes, key.size);
    return same ? LGF_OK : LGF_IMAGE_OTHER_KEY;
}

/* Each signature follows its key's name. Only the first under this key's name is tried. */
static int check_signature(const struct parts *parts, const struct lgf_image_policy *policy) {
    const struct lgf_image_scheme *scheme = policy->scheme;
    struct span key = {policy->key, policy->key_size}, digest = {0}, signature = {0};
    struct tlv tlv, name = {0};
    bool pure = false;
    int error = LGF_IMAGE_OTHER_KEY;
    for (struct span area = parts->other_tlvs; next_tlv(&area, &tlv);) {
        if (tlv.type >= LGF_IMAGE_TLV_SHA256 && tlv.type <= LGF_IMAGE_TLV_SHA512) {
            digest = tlv.value;
        } else if (tlv.type == LGF_IMAGE_TLV_PURE) {
            pure = tlv.value.size == 1 && tlv.value.bytes[0] == 1;
        } else if (tlv.type == LGF_IMAGE_TLV_KEY_HASH || tlv.type == LGF_IMAGE_TLV_KEY) {
            name = tlv;
        } else if (tlv.type == scheme->type && error == LGF_IMAGE_OTHER_KEY) {
            error = check_key(name, key);
            signature = tlv.value;
            name.type = 0;
        }
    }
    if (error)
        return error;
    if (scheme->signs == SIGNS_IMAGE || (scheme->signs == SIGNS_EITHER && pure))
        return scheme->verify(key, signature, parts->signed_bytes);
    error = check_digest(digest, parts->signed_bytes, LGF_IMAGE_FORGED);
    return error ? error : scheme->verify(key, signature, digest);
}

static struct lgf_image_version load_version(const uint8_t *bytes) {
    return (struct lgf_image_version){bytes[0], bytes[1], load_le16(bytes + 2),
                                      lgf_load_le32(bytes + 4)};
}

static uint64_t rank(struct lgf_image_version version) {
    uint32_t release = (uint32_t)version.major << 24 | version.minor << 16 | version.revision;
    return (uint64_t)release << 32 | version.build;
}

static bool is_met(const uint8_t *dependency, const struct lgf_image_policy *policy) {
    const struct lgf_image_version *present =
        dependency[0] < policy->installed_count ? policy->installed[dependency[0]] : NULL;
    return present && rank(*present) >= rank(load_version(dependency + DEPENDENCY_VERSION));
}

/* Reads what the signature has vouched for. */
static int check_claims(struct lgf_image *image, const struct parts *parts,
                        const struct lgf_image_policy *policy) {
    const uint8_t *header = parts->signed_bytes.bytes;
    uint32_t flags = lgf_load_le32(header + HEADER_FLAGS);
    if (flags & FLAGS_COMPRESSED)
        return LGF_IMAGE_COMPRESSED;
    if (flags & ~(FLAGS_ENCRYPTED | FLAGS_ADDRESS))
        return LGF_IMAGE_NOT_BOOTABLE;
    *image = (struct lgf_image){
        .body = parts->body.bytes,
        .body_size = parts->body.size,
        .version = load_version(header + HEADER_VERSION),
        .protected_size = parts->protected_tlvs.size,
    };
    if (flags & FLAGS_ADDRESS) {
        uint32_t start = lgf_load_le32(header + HEADER_ADDRESS);
        image->address = start + load_le16(header + HEADER_SIZE);
        if (image->address < start)
            return LGF_IMAGE_MALFORMED;
    }
    bool counted = false, met = true;
    struct tlv tlv;
    for (struct span area = parts->protected_tlvs; next_tlv(&area, &tlv);) {
        if (tlv.type == LGF_IMAGE_TLV_SECURITY_COUNTER) {
            if (counted || tlv.value.size != COUNTER_BYTES)
                return LGF_IMAGE_MALFORMED;
            image->security_counter = lgf_load_le32(tlv.value.bytes);
            counted = true;
        } else if (tlv.type == LGF_IMAGE_TLV_DEPENDENCY) {
            if (tlv.value.size != DEPENDENCY_BYTES)
                return LGF_IMAGE_MALFORMED;
            met &= is_met(tlv.value.bytes, policy);
        }
    }
    if (rank(image->version) < rank(policy->min_version))
        return LGF_IMAGE_OLD_VERSION;
    if (image->security_counter < policy->min_security_counter)
        return LGF_IMAGE_OLD_COUNTER;
    return met ? LGF_OK : LGF_IMAGE_DEPENDENCY;
}

int lgf_image_verify_vartime(struct lgf_image *image, const uint8_t *bytes, size_t size,
                             const struct lgf_image_policy *policy) {
    struct parts parts;
    int error = policy->scheme ? split((struct span){bytes, size}, &parts) : LGF_ERROR_UNSUPPORTED;
    if (!error)
        error = check_signature(&parts, policy);
    /* The signature is of the plain text. With `--clear` that is what the body holds, under the
     * same flags. */
    if (error == LGF_IMAGE_FORGED && lgf_load_le32(bytes + HEADER_FLAGS) & FLAGS_ENCRYPTED)
        error = LGF_IMAGE_ENCRYPTED;
    if (!error)
        error = check_claims(image, &parts, policy);
    if (error)
        memset(image, 0, sizeof *image);
    return error;
}

const uint8_t *lgf_image_find(const struct lgf_image *image, uint16_t type, size_t *size) {
    *size = 0;
    if (!image->protected_size)
        return NULL;
    struct span area = {image->body + image->body_size + TAG_BYTES, image->protected_size};
    for (struct tlv tlv; next_tlv(&area, &tlv);) {
        if (tlv.type == type) {
            *size = tlv.value.size;
            return tlv.value.bytes;
        }
    }
    return NULL;
}
