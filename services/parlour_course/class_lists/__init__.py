"""Reading a class list, and giving each student in it an account."""
