"""Following blobs from frame to frame, through crossings, crowds and brief hiding."""

from __future__ import annotations

import numpy as np
from scipy import ndimage
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from anygame_sdk.frame import Array
from anygame_sdk.video.blockout.blobs import BLOB, Pixels, extents

MAX_TRACKS = 2000
HIDDEN_SECONDS = 0.75  # that a track lasts behind something
_MISSED_SECONDS = 0.14  # that it lasts in plain view
_TOP_SPEED = 1000.0  # pixels a second, of something whose speed is not known yet
_MIN_AREA = 8
_RECOUNT_FRAMES = 5  # between searches of a crowd for newcomers
_FAR = 1e6
_PROBES = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])[:, None] / 4  # of a body, from its centre

#: A track in one frame, in world pixels.
SIGHTING = np.dtype(
    [
        ("id", "i4"),
        ("label", "u1"),
        ("centre", "f4", 2),
        ("size", "f4", 2),  # as far as is known yet
        ("cut", "i1", 2),  # 1 where the window's low edge cuts it, -1 where the high one does
        ("clear", "?"),  # all of it shows, apart from others
        ("area", "f4"),  # that shows
    ]
)
_TRACK = np.dtype(
    [
        *SIGHTING.descr,
        ("velocity", "f4", 2),
        ("whole", "f4"),  # its area when nothing hides it
        ("hits", "i4"),
        ("missed", "f4"),  # seconds
        ("doubted", "f4"),  # seconds for which others have explained its pixels
    ]
)


class Tracker:
    def __init__(self, bodies: Array) -> None:
        self._bodies = bodies  # the usual width, height and area of each label
        self._tracks = np.zeros(0, _TRACK)
        self._next_id = 1
        self._frames = 0

    def follow(self, blobs: Array, pixels: Pixels, offset: tuple[int, int], seconds: float) -> Array:
        """The sightings in a frame that comes `seconds` after the last."""
        tracks = self._tracks
        self._frames += 1
        tracks["centre"] += tracks["velocity"] * seconds - offset
        under = _blobs_under(tracks["centre"], pixels)
        homes = self._homes(blobs, pixels, seconds)
        homes = np.concatenate([homes, self._births(blobs, pixels, homes)])
        tracks = self._tracks
        parts, shared = _parts(tracks, homes, blobs, pixels)
        seen = parts["area"] > 0
        tracks[seen] = self._updated(tracks[seen], parts[seen], shared[seen], seconds)
        tracks["missed"] = np.where(seen, 0, tracks["missed"] + seconds)
        tracks["centre"] += offset
        covered = np.append(under >= 0, np.zeros(len(tracks) - len(under), bool))
        patience = np.where(covered & (tracks["hits"] > 3), HIDDEN_SECONDS, _MISSED_SECONDS)
        self._tracks = tracks[(tracks["missed"] <= patience) & ~_redundant(tracks, homes)]
        return tracks[seen][list(SIGHTING.names or ())].astype(SIGHTING)

    def _homes(self, blobs: Array, pixels: Pixels, seconds: float) -> Array:
        """Each track's blob, or -1. Several share one where they have run together."""
        tracks = self._tracks
        if not len(blobs):
            return np.full(len(tracks), -1)
        found = _blobs_under(tracks["centre"] + tracks["size"] * _PROBES, pixels).T
        fits = (found >= 0) & (blobs["label"][found] == tracks["label"])
        homes = np.where(fits.any(axis=0), found[fits.argmax(axis=0), np.arange(len(tracks))], -1)
        homes[(tracks["hits"] < 3) & (blobs["area"][homes] < 1.5 * tracks["whole"])] = -1
        lodgers = np.bincount(homes + 1, minlength=len(blobs) + 1)
        free = np.flatnonzero((lodgers[1:] == 0) & (blobs["area"] >= _MIN_AREA))
        seekers = np.flatnonzero((homes < 0) | (lodgers[homes + 1] > 1))
        if not (len(free) and len(seekers)):
            return homes
        free = free[np.argsort(-blobs["area"][free])[:MAX_TRACKS]]
        rows, columns = _assigned(tracks[seekers], blobs[free], homes[seekers] >= 0, seconds)
        homes[seekers[rows]] = free[columns]
        return homes

    def _births(self, blobs: Array, pixels: Pixels, homes: Array) -> Array:
        """Start tracks on what the present ones do not explain, and return their homes."""
        tracks, usual = self._tracks, self._bodies[blobs["label"], 2]
        explained = np.bincount(homes + 1, tracks["whole"], len(blobs) + 1)[1:]
        crowded = (blobs["area"] > explained + 0.35 * usual) & (blobs["area"] > 1.3 * usual)
        crowded &= (explained == 0) | (self._frames % _RECOUNT_FRAMES == 0)
        least = np.where(blobs["cut"].any(axis=(1, 2)), 0.05, 0.12) * usual
        lone = (explained == 0) & (blobs["area"] >= np.clip(least, _MIN_AREA, 60))
        born = []
        for blob in np.flatnonzero(crowded)[:MAX_TRACKS].tolist():
            body = self._bodies[blobs["label"][blob]]
            if len(cores := _cores(blobs[blob], pixels.numbers, blob + 1, body)) > 1:
                lone[blob] = False
                born += [
                    (blob, core, body[:2], body[2]) for core in _unclaimed(cores, tracks[homes == blob], body)
                ]
        for blob in np.flatnonzero(lone)[:MAX_TRACKS].tolist():
            one = blobs[blob]
            if not _is_fragment(one, tracks[homes >= 0]):
                born.append((blob, (one["low"] + one["high"]) / 2, one["high"] - one["low"], one["area"]))
        born = born[: MAX_TRACKS - len(tracks)]
        if not born:
            return homes[:0]
        new = np.zeros(len(born), _TRACK)
        homes, new["centre"], new["size"], new["whole"] = map(np.array, zip(*born, strict=True))
        new["id"], new["label"] = self._next_id + np.arange(len(new)), blobs["label"][homes]
        self._tracks, self._next_id = np.concatenate([tracks, new]), self._next_id + len(new)
        return homes

    def _updated(self, tracks: Array, parts: Array, shared: Array, seconds: float) -> Array:
        """Tracks moved as little as lets each cover its part of a blob."""
        low, high, cut = parts["low"], parts["high"], parts["cut"]
        expected, middle = tracks["centre"].copy(), (low + high) / 2
        clear = ~(shared | parts["touching"] | cut.any(axis=(1, 2)))
        # What is first seen in part is taken to be as large as others of its kind.
        usual = self._bodies[tracks["label"]]
        guess = ~clear & ~shared & (tracks["hits"] == 0) & (parts["area"] < usual[:, 2])
        tracks["size"][guess], tracks["whole"][guess] = usual[guess, :2], usual[guess, 2]
        larger = ~shared & (parts["area"] > tracks["whole"])
        rate = np.where(larger, 0.15, np.where(clear, 0.1, 0.0))
        tracks["size"] += (high - low - tracks["size"]) * rate[:, None]
        tracks["whole"] += (parts["area"] - tracks["whole"]) * rate
        half = tracks["size"] / 2
        slack = np.maximum(half - (high - low) / 2, 0)
        steady = (tracks["hits"] > 2) & ~(clear & (parts["area"] > 0.7 * tracks["whole"]))
        centre = middle + np.clip((expected - middle) * 0.97, -slack, slack) * steady[:, None]
        centre = np.where(shared[:, None], _within(centre, half, parts["around"]), centre)
        tracks["cut"] = cut[:, 0].astype(np.int8) - cut[:, 1]
        centre = np.where(tracks["cut"] > 0, high - half, np.where(tracks["cut"] < 0, low + half, centre))
        gain = np.where(shared, 0.15, 0.35) + np.where(tracks["hits"] < 3, 0.5, 0) * ~shared
        elapsed = np.maximum(tracks["missed"] + seconds, 1e-3)
        tracks["velocity"] += (centre - expected) * (gain * (tracks["hits"] > 0) / elapsed)[:, None]
        doubted = shared & (parts["area"] < 0.62 * tracks["whole"]) & ~cut.any(axis=(1, 2))
        tracks["doubted"] = np.where(doubted, tracks["doubted"] + seconds, 0)
        tracks["centre"], tracks["area"], tracks["clear"] = centre, parts["area"], clear
        tracks["hits"] += 1
        return tracks


def _blobs_under(points: Array, pixels: Pixels) -> Array:
    """The blob at each point, or -1. A point outside the window looks at the nearest pixel inside."""
    x, y = np.clip(points, 0, np.array(pixels.numbers.shape[::-1]) - 1).astype(int).T
    return pixels.numbers[y, x] - 1


def _within(centre: Array, half: Array, box: Array) -> Array:
    middle, slack = box.mean(axis=1), np.maximum((box[:, 1] - box[:, 0]) / 2 - half, 0)
    return np.clip(centre, middle - slack, middle + slack)


def _assigned(tracks: Array, blobs: Array, housed: Array, seconds: float) -> tuple[Array, Array]:
    """The cheapest pairing of tracks with blobs of their kind that they could have reached."""
    body = np.sqrt(tracks["size"].prod(axis=1))
    speed = np.where(tracks["hits"] < 2, _TOP_SPEED, 200 + 2 * np.hypot(*tracks["velocity"].T))
    reach = np.where(housed, body, 0.8 * body + speed * seconds * (tracks["missed"] == 0))
    away = cdist(tracks["centre"], (blobs["low"] + blobs["high"]) / 2) / reach[:, None]
    unlike = np.abs(np.log(blobs["area"] / tracks["whole"][:, None]))
    possible = (away < 1) & (tracks["label"][:, None] == blobs["label"]) & ~(housed[:, None] & (unlike > 0.7))
    rows, columns = linear_sum_assignment(np.where(possible, away + 0.2 * np.minimum(unlike, 2), 1.5))
    kept = possible[rows, columns]
    return rows[kept], columns[kept]


def _cores(blob: Array, numbers: Array, number: int, body: Array) -> Array:
    """The middles of the usual bodies that a blob is made of. One thick or smooth shape has at most one."""
    (left, top), (right, bottom) = blob["low"].astype(int), blob["high"].astype(int)
    mask = np.pad(numbers[top:bottom, left:right] == number, 1)
    if mask.sum() > 0.9 * (right - left) * (bottom - top):
        return np.zeros((0, 2))
    depth = ndimage.uniform_filter(ndimage.distance_transform_edt(mask), 3)
    radius = min(body[:2]) / 2
    peaks = (depth == ndimage.maximum_filter(depth, max(3, int(radius) | 1))) & (depth > 0.45 * radius)
    y, x = np.nonzero(peaks)
    order = np.argsort(-depth[y, x], kind="stable")[:MAX_TRACKS]
    points, depths = np.column_stack([x, y])[order], np.maximum(depth[y, x][order], radius)
    overshadowed = np.triu(cdist(points, points) <= 1.1 * depths[:, None], 1).any(axis=0)
    return points[~overshadowed] + (left - 0.5, top - 0.5)


def _unclaimed(cores: Array, tracks: Array, body: Array) -> Array:
    """The cores that are left when each track has taken one."""
    away = cdist(cores, tracks["centre"])
    left = away.min(axis=1, initial=_FAR) > 0.45 * min(body[:2])
    left[linear_sum_assignment(away)[0]] = False
    return cores[left]


def _is_fragment(blob: Array, tracks: Array) -> bool:
    """Whether a blob is a piece of a track that something in front has cut in two."""
    inside = np.abs(tracks["centre"] - (blob["low"] + blob["high"]) / 2) < 0.6 * tracks["size"]
    return bool((inside.all(axis=1) & (tracks["label"] == blob["label"])).any())


def _parts(tracks: Array, homes: Array, blobs: Array, pixels: Pixels) -> tuple[Array, Array]:
    """Each track's part of its blob, which is the pixels nearest to it, and whether that blob is shared."""
    parts = np.zeros(len(tracks), [*BLOB.descr, ("around", "f4", (2, 2))])
    housed = homes >= 0
    parts[list(BLOB.names or ())][housed] = blobs[homes[housed]]
    parts["around"] = np.stack([parts["low"], parts["high"]], axis=1)
    lodgers = np.bincount(homes[housed], minlength=len(blobs))
    shared = housed & (np.append(lodgers, 0)[homes] > 1)
    if shared.any():
        chosen = np.flatnonzero((lodgers > 1).take(pixels.blob) & ((pixels.x + 2 * pixels.y) & 3 == 0))
        x, y, blob = (values.take(chosen) for values in (pixels.x, pixels.y, pixels.blob))
        tree = KDTree(np.column_stack([tracks["centre"][shared], homes[shared] * _FAR]))
        nearest = tree.query(np.column_stack([x + 0.5, y + 0.5, blob * _FAR]))[1]
        area, low, high = extents(nearest, x, y, int(shared.sum()))
        parts["area"][shared], parts["low"][shared], parts["high"][shared] = 4 * area, low, high
        parts["cut"][shared] &= np.abs(np.stack([low, high], axis=1) - parts["around"][shared]) < 2
    return parts, shared


def _redundant(tracks: Array, homes: Array) -> Array:
    """The youngest of each blob's tracks that have long had too few pixels of their own."""
    doubted = np.flatnonzero(tracks["doubted"] > np.where(tracks["hits"] > 10, HIDDEN_SECONDS, 0.05))[::-1]
    redundant = np.zeros(len(tracks), bool)
    redundant[doubted[np.unique(homes[doubted], return_index=True)[1]]] = True
    tracks["doubted"][doubted] /= 2
    return redundant
