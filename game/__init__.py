"""The rules of the game, as functions of plain values."""
