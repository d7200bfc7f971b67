"""Everything that runs on the far side of the trust boundary."""
