"""The interface of a bot, and calling a Python bot. It imports little, so that bots start fast."""
