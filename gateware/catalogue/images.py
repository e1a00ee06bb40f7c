"""The numbers of MCUboot's images, which `litegf image` writes and firmware/lib/image reads."""

from enum import IntEnum

MAGIC = 0x96F3B83D
MLDSA_CONTEXT = "LiteGF image 1"


class Area(IntEnum):
    """The magic that starts an area of TLVs."""

    UNPROTECTED = 0x6907
    PROTECTED = 0x6908


class Tlv(IntEnum):
    KEY_HASH = 0x01
    KEY = 0x02
    SHA256 = 0x10
    SHA384 = 0x11
    SHA512 = 0x12
    ECDSA = 0x22
    ED25519 = 0x24
    PURE = 0x25
    DEPENDENCY = 0x40
    SECURITY_COUNTER = 0x50
    MLDSA = 0x4CA1  # ours, from the vendors' range. Another version would take another type


def constants() -> dict[str, int | str]:
    return {
        "MAGIC": MAGIC,
        "MLDSA_CONTEXT": MLDSA_CONTEXT,
        **{f"AREA_{area.name}": area.value for area in Area},
        **{f"TLV_{tlv.name}": tlv.value for tlv in Tlv},
    }
