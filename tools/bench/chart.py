#!/usr/bin/env python3
"""Draws the table of whole programs: chart.py < docs/benchmarks.md > chart.svg."""

import math
import sys
from html import escape

ROW = 20
LEFT = 240
PANEL = 290
TOP = 44
OCTAVE = 50  # The width of a factor of two.
TICKS = [2**i for i in range(-1, 5)]


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def panel(left: int, title: str, ratios: list[float]) -> list[str]:
    """A bar for each ratio, from 1, on a logarithmic scale."""

    def x(ratio: float) -> float:
        return left + OCTAVE * math.log2(min(max(ratio, TICKS[0]), TICKS[-1]) / TICKS[0])

    parts = [text(x(1), 16, title)]
    for tick in TICKS:
        colour = "#555" if tick == 1 else "#e4e4e4"
        parts.append(
            f'<path d="M{x(tick):.0f} {TOP - 4}v{ROW * len(ratios) + 4}" stroke="{colour}"/>'
        )
        parts.append(text(x(tick), TOP - 9, f"{tick:g}", "middle"))
    for i, ratio in enumerate(ratios):
        start, end = sorted((x(1), x(ratio)))
        colour = "#2f6fb0" if ratio >= 1 else "#c4571f"
        y = TOP + ROW * i
        parts.append(
            f'<path d="M{start:.1f} {y + 10}H{end:.1f}" stroke="{colour}" stroke-width="13"/>'
        )
        parts.append(text(end + 4, y + 14, f"{ratio:.1f}"))
    return parts


def main() -> None:
    cells = ([cell.strip(" `") for cell in line.split("|")[1:-1]] for line in sys.stdin)
    rows = [row for row in cells if len(row) == 6 and "/" in row[0]]
    width, height = LEFT + 2 * PANEL, TOP + ROW * len(rows) + 10
    font = 'font-family="sans-serif" font-size="12"'
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {font}>')
    print('<rect width="100%" height="100%" fill="white"/>')
    for i, row in enumerate(rows):
        print(text(LEFT - 12, TOP + ROW * i + 14, row[0], "end"))
    print(*panel(LEFT, "A step: XLA's time over ours", [float(row[3]) for row in rows]), sep="\n")
    print(
        *panel(LEFT + PANEL, "First result: XLA's time over ours", [float(row[4]) for row in rows]),
        sep="\n",
    )
    print("</svg>")


if __name__ == "__main__":
    main()
