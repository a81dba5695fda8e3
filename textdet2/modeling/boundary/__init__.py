"""The Boundary spotter (Wang et al., "All You Need Is Boundary", AAAI 2020).

Importing this package registers its parts with Detectron2.
"""

from textdet2.modeling.boundary.roi_heads import BoundaryROIHeads
from textdet2.modeling.boundary.rpn import BoundaryRPN, BoundaryRRPN
from textdet2.modeling.boundary.spotter import BoundarySpotter

__all__ = ["BoundaryROIHeads", "BoundaryRPN", "BoundaryRRPN", "BoundarySpotter"]
