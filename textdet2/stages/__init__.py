"""The steps from pixels to words. Each takes a list and gives a list, and none needs torch.

detect -> rectify -> lines -> recognize -> rescore -> words -> layout

`orient` drives the middle three, since readings decide which way a line runs.
"""
