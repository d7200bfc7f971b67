"""Plays turns while the service's processes are killed, then checks that nothing was lost."""
