"""Every game as numbers: environments, states, datasets and evaluation, and a policy as a bot.

`aec`, `gym` and `vector` need the extra `envs`.
"""

from parlour.envs._batch import Batch
from parlour.envs._dataset import Dataset, dataset
from parlour.envs._evaluation import evaluate
from parlour.envs._frameworks import aec, gym, vector
from parlour.envs._position import Position, state, state_of
from parlour.envs._task import SlowPathWarning
from parlour.envs._turns import as_bot, decode, encode
from parlour.envs._values import search_values

__all__ = [
    "Batch",
    "Dataset",
    "Position",
    "SlowPathWarning",
    "aec",
    "as_bot",
    "dataset",
    "decode",
    "encode",
    "evaluate",
    "gym",
    "search_values",
    "state",
    "state_of",
    "vector",
]
