"""The models. Importing this package adds them to Detectron2's registries."""

from textdet2.modeling import backbone, boundary, spotter

__all__ = ["backbone", "boundary", "spotter"]
