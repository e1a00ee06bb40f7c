#!/bin/sh
# Exports the convolutional code into the current folder, and simulates loop.v with Icarus Verilog.
set -e

litegf export channel --channel-framed false --output-dir channel
iverilog -o loop "$(dirname "$0")/loop.v" channel/litegf_channel.v
vvp loop
