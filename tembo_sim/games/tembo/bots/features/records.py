"""Names for the records that the features' kernels pass about."""

from typing import Any

Survey = Any  # what is worked out once for a position, and shared by all its moves: a SURVEY
Terrain = Any  # the distances across the map: a TERRAIN
Scene = Any  # the map as the next players would find it: a SCENE
Features = Any  # the inputs of a network, as they are being written
