"""Fields, curves, codes and images: data that the cores, the host and the C headers share."""
