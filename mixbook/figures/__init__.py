"""What only ``mixbook figures`` needs. The figures themselves are in `mixlib.plot.figures`."""
