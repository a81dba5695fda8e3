"""The native border-grouping operator: `grouping` for NumPy, `torch_grouping` for torch."""
