"""Writes src/plot/raster/inter.bin: the outlines of the page's font, so that text takes no font engine.

The file is one zlib stream of JSON: for weights 400 and 700, each letter's advance and strokes, in
thousandths of an em. A stroke is [] to close a contour, [x, y] to begin one or go straight, and
[control x, control y, x, y] for a curve.

    npm ci && pip install fonttools brotli && python tools/pack_letters.py
"""

import json
import shutil
import zlib
from pathlib import Path

from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "node_modules/@fontsource-variable/inter"
BLOCKS = [
    (0x20, 0x17F),  # Latin
    (0x18F, 0x1B0),
    (0x218, 0x21B),
    (0x259, 0x259),
    (0x1EA0, 0x1EF9),  # Vietnamese
    (0x300, 0x328),  # Accents
    (0x384, 0x3CE),  # Greek
    (0x400, 0x45F),  # Cyrillic
    (0x490, 0x4E9),
    (0x2000, 0x203A),  # Punctuation
    (0x2070, 0x20BF),  # Indices and currencies
    (0x2113, 0x2126),
    (0x2190, 0x2193),  # Arrows
    (0x2200, 0x2265),  # Mathematics
]


class Strokes(BasePen):
    def __init__(self, glyphs, scale):
        super().__init__(glyphs)
        self.scale, self.strokes = scale, []

    def add(self, *points):
        self.strokes.append([round(self.scale * length) for point in points for length in point])

    _moveTo = _lineTo = _qCurveToOne = _closePath = add


def letters(weight):
    found = {}
    for path in sorted(PACKAGE.glob("files/*-wght-normal.woff2")):
        font = TTFont(path)
        glyphs, scale = font.getGlyphSet(location={"wght": weight}), 1000 / font["head"].unitsPerEm
        for code, name in font.getBestCmap().items():
            if any(first <= code <= last for first, last in BLOCKS):
                pen = Strokes(glyphs, scale)
                glyphs[name].draw(pen)
                found[chr(code)] = [round(scale * glyphs[name].width), pen.strokes]
    # Letters that share a shape compress well side by side.
    return dict(sorted(found.items(), key=lambda letter: (letter[1][1], letter[0])))


text = json.dumps([letters(400), letters(700)], separators=(",", ":"), ensure_ascii=False)
folder = ROOT / "src/plot/raster"
(folder / "inter.bin").write_bytes(zlib.compress(text.encode(), 9))
shutil.copy(PACKAGE / "LICENSE", folder / "inter-licence.txt")
