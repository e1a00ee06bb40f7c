"""Radiona ULX3S, with the ECP5-85F."""

import sys
from functools import partial

from litex_boards.platforms import radiona_ulx3s

from litegf.soc.boards import command
from litegf.soc.boards.board import LFE5U_85F, Board

BOARD = Board(
    name="ulx3s",
    device=LFE5U_85F,
    platform=partial(radiona_ulx3s.Platform, device="LFE5U-85F"),
    loader_name="ulx3s",
    preset="standard",
    reset_pin="rst",
    reset_level=1,
    high_pins=("wifi_gpio0",),  # or the ESP32 resets the FPGA
)

if __name__ == "__main__":
    sys.exit(command.main(BOARD))
