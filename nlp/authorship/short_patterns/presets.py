"""The sizes of the network and how it is trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    dimensions: int
    filters: int
    hidden: int
    rate: float


PRESETS = {
    "quick": Preset(dimensions=64, filters=64, hidden=128, rate=0.003),
    "paper": Preset(dimensions=300, filters=500, hidden=512, rate=0.001),
}
