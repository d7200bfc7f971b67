"""The way from a position in lowered JavaScript back to the author's script."""

import string
from bisect import bisect_right
from collections.abc import Iterator

_BASE64 = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"

Position = tuple[int, int]
"""A line and a column, counted from 1."""


class SourceMap:
    def __init__(self, mappings: str) -> None:
        self._lines: dict[int, list[tuple[int, Position]]] = {}
        source_line = source_column = 1
        for line, segments in enumerate(mappings.split(";"), 1):
            column = 1
            for segment in filter(None, segments.split(",")):
                columns, _, source_lines, source_columns, *_ = _numbers(segment)
                column += columns
                source_line += source_lines
                source_column += source_columns
                self._lines.setdefault(line, []).append((column, (source_line, source_column)))

    def original(self, position: Position) -> Position | None:
        """None for a line that only the compiler wrote."""
        if not (segments := self._lines.get(position[0])):
            return None
        index = bisect_right(segments, position[1], key=lambda segment: segment[0])
        return segments[max(index - 1, 0)][1]


def _numbers(segment: str) -> Iterator[int]:
    """Base64 VLQ: five bits a digit, lowest first; the sixth says that more follow."""
    value = shift = 0
    for digit in map(_BASE64.index, segment):
        value |= (digit & 31) << shift
        shift += 5
        if digit < 32:
            yield -(value >> 1) if value & 1 else value >> 1
            value = shift = 0
