"""Many jobs at once, on this machine or on a Ray cluster: `agr batch`, and the pairs of `agr dataset`."""
