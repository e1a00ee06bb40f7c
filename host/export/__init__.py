"""Stand-alone Verilog, with its test bench, its C header and its description."""
