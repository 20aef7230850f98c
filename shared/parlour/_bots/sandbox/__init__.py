"""Running a stranger's bot under bubblewrap, with limits that are watched from outside."""
