"""Honest players who note everything that they are told."""

import asyncio
from random import Random

from parlour import random_move
from parlour._agent.python import PythonAgent
from parlour._remote.bot_client import BotClient
from parlour._remote.executors import InlineExecutor
from parlour.client import Client
from parlour.messages.games import Play, YourTurn

THINKING = 0.03


def sdk_player(url, note):
    class ThinkingExecutor(InlineExecutor):
        def answer(self, turn, then):
            self.submit(lambda agent: agent.answer(turn), then)

        def submit(self, work, then):
            asyncio.get_running_loop().call_later(THINKING, then, work(self.agent))

    def make_executor(_):
        return ThinkingExecutor(PythonAgent(lambda _: lambda turn: turn.random_move()))

    return BotClient(url, make_executor, note)


def forgetful_player(url, note):
    """Answers a repeated turn afresh, so a move that was lost is not quietly made again."""
    rng = Random()

    def hear(notice):
        note(notice)
        if isinstance(notice, YourTurn):
            move = random_move(notice.legal, rng)
            play = Play(game_id=notice.game_id, turn=notice.turn, move=move)
            asyncio.get_running_loop().call_later(THINKING, client.send, play, notice.answer_to)

    client = Client(url, hear)
    return client
