"""Writes src/problem/digits.bin from the copy of the UCI optical digits that scikit-learn ships.

The file is one zlib stream of bytes: the 1,797 labels, then each image's 64 pixels (0 to 16), row by row.

    python tools/pack_digits.py
"""

import zlib
from pathlib import Path

from sklearn.datasets import load_digits

pixels, labels = load_digits(return_X_y=True)
unpacked = labels.astype("uint8").tobytes() + pixels.astype("uint8").tobytes()
# Few runs of pixels repeat, and this strategy spends less on looking back for them.
packer = zlib.compressobj(9, strategy=zlib.Z_FILTERED)
path = Path(__file__).parent.parent / "src/problem/digits.bin"
path.write_bytes(packer.compress(unpacked) + packer.flush())
