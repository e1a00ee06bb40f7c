"""The host's side of MCUboot's images, which `lib/image.h` checks."""
