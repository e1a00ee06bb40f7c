"""`litegf add`: LiteGF in a LiteX target that knows nothing of it."""
