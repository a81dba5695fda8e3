"""Reads files on a Dask cluster that shares their storage."""
