"""Every game as an environment for training, and a trained policy as a bot.

`aec` and `gym` need the extra `envs`.
"""

from parlour.envs._batch import Batch
from parlour.envs._frameworks import aec, gym
from parlour.envs._task import SlowPathWarning
from parlour.envs._turns import as_bot, decode, encode

__all__ = ["Batch", "SlowPathWarning", "aec", "as_bot", "decode", "encode", "gym"]
