"""The parts of the data view."""
