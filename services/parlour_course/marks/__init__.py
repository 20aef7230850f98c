"""From a tournament's standings to each student's mark."""
