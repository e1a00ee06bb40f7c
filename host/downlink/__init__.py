"""`litegf link`: files of symbols and frames, through the gateware."""
