"""Grid worlds: the source of an experiment that learns from reward."""

from mlexplorer.data.worlds.builtin import BLANK, WorldEntry, worlds
from mlexplorer.data.worlds.dynamics import mdp_of
from mlexplorer.data.worlds.world import Tile, TileKind, World

__all__ = ["BLANK", "Tile", "TileKind", "World", "WorldEntry", "mdp_of", "worlds"]
