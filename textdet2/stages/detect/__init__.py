"""Finds the outlines of words."""

from textdet2.stages.detect.outlines import Outline
from textdet2.stages.detect.scan import BiRegDetector
from textdet2.stages.detect.search import Detector, Look, search

__all__ = ["BiRegDetector", "Detector", "Look", "Outline", "search"]
