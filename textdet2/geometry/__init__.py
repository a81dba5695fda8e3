"""Polygons, boundary points, the thin-plate spline and crops, in NumPy."""
