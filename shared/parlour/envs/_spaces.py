"""An encoding's observations as a space of Gymnasium's."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium.spaces import Box

from parlour.encoding import Encoding


def observation_box(encoding: Encoding[Any]) -> Box[np.float32]:
    """Return the bounds of each field. They include 0, which is observed once a game is over."""
    least, most = np.zeros((2, encoding.size), np.float32)
    lows, highs = encoding.split(least), encoding.split(most)
    for field in encoding.fields:
        lows[field.name][...], highs[field.name][...] = min(field.least, 0), max(field.most, 0)
    return Box(least, most)
