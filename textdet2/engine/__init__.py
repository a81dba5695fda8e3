"""Training and evaluation on Detectron2's hooks, writers and evaluators."""
