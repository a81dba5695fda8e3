"""Fields for Detectron2's `Instances`."""

from textdet2.structures.fields import ListField, Polygons, Texts
from textdet2.structures.masks import LazyMasks

__all__ = ["LazyMasks", "ListField", "Polygons", "Texts"]
