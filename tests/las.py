"""Writes LAS files of every point format, straight from the tables of the specification."""

import struct

import numpy as np

LEGACY = [("X", "<i4"), ("Y", "<i4"), ("Z", "<i4"), ("intensity", "<u2"), ("returns", "u1"), ("class", "u1"),
          ("scan_angle", "i1"), ("user_data", "u1"), ("point_source_id", "<u2")]
EXTENDED = [*LEGACY[:5], ("flags", "u1"), ("class", "u1"), ("user_data", "u1"), ("scan_angle", "<i2"),
            ("point_source_id", "<u2"), ("gps_time", "<f8")]
TIME = [("gps_time", "<f8")]
RGB = [("red", "<u2"), ("green", "<u2"), ("blue", "<u2")]
NIR = [("infrared", "<u2")]
WAVE = [("wave_descriptor", "u1"), ("wave_offset", "<u8"), ("wave_size", "<u4"), ("wave_location", "<f4"),
        ("wave_dx", "<f4"), ("wave_dy", "<f4"), ("wave_dz", "<f4")]
FORMATS = [LEGACY, LEGACY + TIME, LEGACY + RGB, LEGACY + TIME + RGB, LEGACY + TIME + WAVE, LEGACY + TIME + RGB + WAVE,
           EXTENDED, EXTENDED + RGB, EXTENDED + RGB + NIR, EXTENDED + WAVE, EXTENDED + RGB + NIR + WAVE]


def new_points(count, form=2, extra=()):
    return np.zeros(count, FORMATS[form] + list(extra))


def grid(side, form=2):
    """A point in the middle of each square metre, line by line."""
    points = new_points(side * side, form)
    points["Y"], points["X"] = np.array(np.divmod(np.arange(side * side), side)) * 100 + 50
    return points


def record(user, number, body):
    return struct.pack("<2x16sHH32x", user.encode(), number, len(body)) + body


def extra_bytes(name, kind, options=0, no_data=b"", scale=0.0, offset=0.0):
    return struct.pack("<2xBB32s4x24s48xd16xd16x32x", kind, options, name.encode(), no_data, scale, offset)


def geo_keys(*pairs):
    shorts = [1, 1, 0, len(pairs), *(n for key, value in pairs for n in (key, 0, 1, value))]
    return record("LASF_Projection", 34735, struct.pack(f"<{len(shorts)}H", *shorts))


def write(path, points, form=2, records=(), minor=None, bounds=None, offset=0):
    """Coordinates count in centimetres from `offset`."""
    minor = (4 if form > 5 else 3 if form > 3 else 2) if minor is None else minor
    size, body = {3: 235, 4: 375}.get(minor, 227), b"".join(records)
    if bounds is None:
        bounds = [offset + end(points[axis]) / 100 if len(points) else 0 for axis in "XYZ" for end in (np.max, np.min)]
    header = struct.pack("<4s20xBB68xHIIBHI20x12d", b"LASF", 1, minor, size, size + len(body), len(records), form,
                         points.itemsize, len(points) * (form < 6), *[0.01] * 3, *[offset] * 3, *bounds)
    with open(path, "wb") as file:
        file.write((header + struct.pack("<20xQ120x", len(points)))[:size] + body + points.tobytes())
    return path


def patch(path, at, layout, value):
    with open(path, "r+b") as file:
        file.seek(at)
        file.write(struct.pack(layout, value))
    return path
