"""A teacher's course: class lists, hand-ins, the ladder, marks, and the platforms' files."""
