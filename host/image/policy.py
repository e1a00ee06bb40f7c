"""A loader's key and floors, as C."""

import re
import textwrap
from collections.abc import Mapping
from typing import NamedTuple

from litegf.host.image.keys import SCHEMES, public_der
from litegf.host.key_formats import containers


class Version(NamedTuple):
    major: int = 0
    minor: int = 0
    revision: int = 0
    build: int = 0

    @classmethod
    def parse(cls, text: str) -> "Version":
        found = re.fullmatch(r"[vV]?(\d+)(?:\.(\d+)(?:\.(\d+)(?:\+(\d+))?)?)?", text.strip())
        parts = [int(part or 0) for part in found.groups()] if found else []
        if not parts or any(part >> bits for part, bits in zip(parts, (8, 8, 16, 32), strict=True)):
            raise ValueError(f"{text!r} is no version: write 1.2.3, up to 255.255.65535+4294967295")
        return cls(*parts)

    def in_c(self) -> str:
        return "{" + ", ".join(map(str, self)) + "}"


def policy(
    key: containers.Key, min_version: Version, min_counter: int, installed: Mapping[int, Version]
) -> str:
    """C that defines `image_policy`."""
    if not 0 <= min_counter < 1 << 32:
        raise ValueError(f"a security counter is from 0 to {(1 << 32) - 1}, not {min_counter}")
    der = ", ".join(f"0x{byte:02x}" for byte in public_der(key))
    count = max(installed, default=0) + 1
    return "\n".join(
        [
            "/* Written by `litegf image policy`. */",
            '#include "lib/image.h"',
            "",
            "static const uint8_t image_key[] __attribute__((aligned(4))) = {",
            textwrap.fill(der, 100, initial_indent="    ", subsequent_indent="    "),
            "};",
            *(
                f"static const struct lgf_image_version image_{number} = {version.in_c()};"
                for number, version in installed.items()
            ),
            "static const struct lgf_image_version *const image_versions[] = {",
            *(f"    &image_{n}," if n in installed else "    NULL," for n in range(count)),
            "};",
            "static const struct lgf_image_policy image_policy = {",
            f"    .scheme = &lgf_image_{SCHEMES[key.algorithm]},",
            "    .key = image_key,",
            "    .key_size = sizeof image_key,",
            f"    .min_version = {min_version.in_c()},",
            f"    .min_security_counter = {min_counter}u,",
            "    .installed = image_versions,",
            f"    .installed_count = {count},",
            "};\n",
        ]
    )
