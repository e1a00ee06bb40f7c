"""A block a cycle: every round of AES in a pipeline, and a whole product of GHASH in each cycle."""
