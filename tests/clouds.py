"""Writes and takes apart LAS files with everything that a save has to keep."""

import os
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

SIZES = 20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67
WAVEFORMS = struct.pack("<2x16sHQ32x", b"LASF_Spec", 65535, 5) + b"waves"
TRAILER = struct.pack("<2x16sHQ32x", b"somebody", 7, 4) + b"tail"
needs_laszip = pytest.mark.skipif("COMPRESS_LAS" not in os.environ, reason="built without LASzip")


def scatter(count, layout=3, seed=1):
    """Random records of class 1 with two extra bytes, in rows of 100, a metre apart and up to 50 m high."""
    random = np.random.default_rng(seed)
    records = random.integers(0, 256, (count, SIZES[layout] + 2), np.uint8)
    steps = np.stack([np.arange(count) % 100 * 100, np.arange(count) // 100 * 100, random.integers(0, 5000, count)], 1)
    records[:, :12] = steps.astype("<i4").view(np.uint8).reshape(count, 12)
    if layout > 5:
        records[:, 15] &= 0xcf  # one scanner
    return classify(records, slice(None), 1)


def classify(records, rows, value):
    records = records.copy()
    if records.shape[1] - 2 in SIZES[6:]:
        records[rows, 16] = value
    else:
        records[rows, 15] = records[rows, 15] & 0xe0 | value
    return records


def steps_of(records):
    return records[:, :12].copy().view("<i4")


def places(records, offset=(0, 0, 0)):
    return steps_of(records) / 100 + offset


def pack(records, offset=(0, 0, 0), user=b"somebody"):
    """LAS 1.4 for the formats that need it, with records before and after the points, and otherwise 1.2."""
    layout, count, xyz = SIZES.index(records.shape[1] - 2), len(records), steps_of(records) * 0.01 + offset
    size, is_new = (375, True) if layout > 3 else (227, False)
    before = b"mine" + struct.pack("<2x16sHH32x", user, 1, 3) + b"abc" + b"padding"
    returns = np.bincount(records[:, 14] & (15 if layout > 5 else 7), minlength=16)[1:]
    bounds = np.stack([xyz.max(0), xyz.min(0)], 1).flatten() if count else [0] * 6
    header = struct.pack("<4s20xBB32s36xHIIBH6I12d", b"LASF", 1, 4 if is_new else 2, b"a test", size + 4,
                         size + len(before), 1, layout, records.shape[1],
                         *([count, *returns[:5]] if layout < 6 else [0] * 6), 0.01, 0.01, 0.01, *offset, *bounds)
    end = size + len(before) + records.size
    if is_new:
        header += struct.pack("<QQI16Q", end + len(TRAILER), end, 2, count, *returns)
    return header + before + records.tobytes() + (TRAILER + WAVEFORMS if is_new else b"stray")


def write(path, records, **options):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(pack(records, **options))
    return path


def read(path):
    data = Path(path).read_bytes()
    start, size, count = struct.unpack_from("<I5xHI", data, 96)
    count = struct.unpack_from("<Q", data, 247)[0] if data[25] == 4 else count
    return np.frombuffer(data, np.uint8, count * size, start).reshape(count, size)


def compress(path, packed):
    """By LASzip alone, for the formats up to 3."""
    subprocess.run([os.environ["COMPRESS_LAS"], path, packed], check=True)
    return packed
