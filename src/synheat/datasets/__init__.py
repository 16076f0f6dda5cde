"""Published datasets by name, and the simulator behind ``example``."""
