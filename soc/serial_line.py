"""The console's speeds, and the buffers that each needs."""

BAUD = 115_200
# A host that isn't told the speed tries these, in this order.
USUAL_BAUDS = (
    *(BAUD, 3_000_000, 2_000_000, 1_000_000, 921_600, 1_500_000, 460_800, 230_400),
    *(500_000, 2_500_000, 4_000_000, 57_600, 38_400, 19_200, 9_600),
)
_SLOWEST = 1200
# Enough to find the middle of each bit, and for the shell to keep up with a character in ten bits.
_CYCLES_A_BIT = 16


def check_baud(baud: int, clock_hz: int) -> None:
    if not _SLOWEST <= baud <= clock_hz // _CYCLES_A_BIT:
        raise ValueError(
            f"--uart-baudrate is {baud}; with a clock of {clock_hz / 1e6:g} MHz it must be from "
            f"{_SLOWEST} to {clock_hz // _CYCLES_A_BIT}"
        )


def buffer_depths(baud: int | None) -> tuple[int, int]:
    """Characters received, and characters to send. A fast line would lie idle while the CPU
    computes, unless it had a whole reply to send meanwhile. That takes more block RAM."""
    return (2048, 2048) if baud and baud > BAUD else (1024, 16)
