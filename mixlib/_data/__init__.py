"""Checks of input, and data cut into blocks for threads or Dask workers."""
