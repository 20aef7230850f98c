from parlour import Result, Turn


class Counting:
    turns = 0

    def play(self, turn: Turn) -> str:
        self.turns += 1
        return turn.random_move()

    def game_over(self, result: Result) -> None:
        print(f"scored {result.scores[result.seat]} in {self.turns} turns")
