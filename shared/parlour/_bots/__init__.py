"""Running a bot, in this process or in a child process."""
