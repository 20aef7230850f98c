"""Marking as a measurement, on this machine and on a hall. `parlour_course.marks` plans it."""
