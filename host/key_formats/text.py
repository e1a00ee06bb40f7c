"""Bytes that were saved or pasted as text."""

import base64
import codecs
import re
from typing import Any

from litegf.host.transport.arguments import raw_bytes

# A raw key of this many bytes may happen to be printable.
_LONGEST_RAW = 32


def text_or_bytes(name: str, value: Any) -> str | bytes:
    if isinstance(value, str):
        return value.removeprefix("\ufeff").strip()
    data = raw_bytes(name, value)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    # A comment beside a key may be in any encoding. The marks are too long to turn up by chance.
    marked = re.search(r"--- ?BEGIN |-[\w.@-]{3,}[ \t]+AAAA[A-Za-z0-9+/]{12}", text)
    is_text = re.fullmatch(r"[\t\r\n -~]*", text) or marked
    return text.strip() if is_text and len(data) > _LONGEST_RAW else data


def spelt_bytes(text: str) -> bytes | None:
    """What the text spells in hexadecimal, in base 64, or as an array of C or Rust."""
    if array := re.findall(r"[{\[]\s*((?:0[xX][0-9a-fA-F]{2}\b[\s,]*)+)[}\]]", text):
        text = array[0]
    packed = "".join(text.split())
    digits = re.sub(r"\b0[xX]|[\s_:,]", "", text)
    if re.fullmatch(r"[0-9a-fA-F]+", digits):
        return None if len(digits) % 2 else bytes.fromhex(digits)
    if re.fullmatch(r"[A-Za-z0-9+/]+={0,2}", packed) and len(packed) % 4 == 0:
        return base64.b64decode(packed)
    return None
