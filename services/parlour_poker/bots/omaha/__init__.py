"""The house bots of pot-limit Omaha."""
