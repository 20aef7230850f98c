"""Courses: their students and staff, and what each of them may do and see."""
