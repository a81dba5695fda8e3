"""Datasets, augmentation and loaders. Nothing is imported here: `synth` works without torch."""
