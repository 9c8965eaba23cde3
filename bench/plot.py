"""Plain SVG plots, with a logarithmic axis."""
import math
from html import escape

COLOURS = ["#1f6fb2", "#c2410c"]
Series = dict[str, list[tuple[float, float]]]


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'


def page(width: int, height: int, parts: list[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
        f'font-size="12">\n<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )


def panel(title: str, label: str, series: Series) -> list[str]:
    """Seconds, from a millisecond to ten, against a number."""
    widest = max(x for points in series.values() for x, _ in points)

    def height(seconds: float) -> float:
        return 220 - 45 * (math.log10(min(max(seconds, 1e-3), 10)) + 3)

    parts = [text(205, 22, title), text(205, 256, label)]
    for power in range(-3, 2):
        parts += [
            f'<path d="M55 {height(10**power):.0f}H355" stroke="#ddd"/>',
            text(50, height(10**power) + 4, f"{10**power:g} s", "end"),
        ]
    parts += [text(55 + 75 * tick, 238, f"{widest * tick / 4:g}") for tick in range(5)]
    for colour, (name, points) in zip(COLOURS, series.items()):
        path = " ".join(f"{55 + 300 * x / widest:.0f},{height(y):.0f}" for x, y in points)
        parts += [
            f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>',
            text(55 + 300 * points[-1][0] / widest - 4, height(points[-1][1]) - 6, name, "end", colour),
        ]
    return parts


def panels(plots: list[tuple[str, str, Series]]) -> str:
    parts = [
        f'<g transform="translate({i % 2 * 380} {i // 2 * 270})">' + "".join(panel(*plot)) + "</g>"
        for i, plot in enumerate(plots)
    ]
    return page(760, (len(plots) + 1) // 2 * 270, parts)


def bars(ratios: list[tuple[str, float]]) -> str:
    """A bar from 1 to each ratio: to the left for a loss."""
    parts = []
    for row, (name, ratio) in enumerate(ratios):
        length, y = 90 * math.log10(ratio), 12 + 18 * row
        parts += [
            text(330, y + 11, name, "end"),
            text(404 + max(length, 0), y + 11, f"{ratio:.1f}x", "start"),
            f'<rect x="{400 + min(length, 0):.0f}" y="{y}" width="{abs(length):.0f}" height="14" '
            f'fill="{COLOURS[ratio < 1]}"/>',
        ]
    return page(820, 24 + 18 * len(ratios), parts)
