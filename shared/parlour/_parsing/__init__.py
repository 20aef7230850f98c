"""Reading what people type: a game's options, a bot's parameters, dates and times."""
