"""Players' accounts and sessions, and erasing an account."""
