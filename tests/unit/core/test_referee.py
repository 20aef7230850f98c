import dataclasses

import msgspec
import pytest
from msgspec.structs import replace

from parlour import Ejected
from parlour._protocol.names import HALL
from parlour._referee.journal import Attendee, Entry, Seating
from parlour._referee.referee import Referee
from parlour.messages.games import EventsHappened, GameEnded, MoveRefused, YourTurn, YouWereEjected
from parlour.messages.tables import TimeControl
from tests.support.tables import NAMES, answer, begin, finish, game_spec

TIME = TimeControl(move=1, bank=4, startup=10)


def outgoing(referee):
    return [(to, type(message)) for to, message in referee.take_messages()]


def seating(*spectators, **changed):
    seats = [Attendee(name, **changed.get(name, {})) for name in NAMES[:4]]
    return Seating(seats, [Attendee(name, live=True) for name in spectators])


def run_clock(referee, start, end):
    for tenth in range(round(start * 10), round(end * 10) + 1):
        referee.tick(tenth / 10)
        referee.clock.start(tenth / 10)


def test_a_bot_hears_only_on_its_turn_and_at_the_end():
    referee = begin()
    assert outgoing(referee) == [("ann", YourTurn)]
    answer(referee)
    assert outgoing(referee) == [("bob", YourTurn)]
    finish(referee)
    assert outgoing(referee)[-4:] == [(name, GameEnded) for name in NAMES[:4]]


@pytest.mark.parametrize("name", ["bob", "zoe"])
def test_seats_and_spectators_get_each_event_once_and_in_order(name):
    referee = begin(seating=seating("zoe"))
    record, seen = finish(referee), 0
    for to, news in referee.take_messages():
        if to == name:
            assert (news.first, news.setup is None) == (seen, seen > 0)
            seen += len(news.events)
    assert seen == len(record.events)


def test_late_repeated_and_strangers_moves_are_ignored():
    referee = begin()
    turn, move = referee.match.turn, referee.match.state.default_move()
    answer(referee, move)
    referee.take_messages(), referee.take_entries()
    referee.play("ann", turn, move, 0)
    referee.play("ann", turn + 1, "nonsense", 0)
    referee.play("bob", turn, "nonsense", 0)
    referee.play("zoe", turn + 1, referee.match.state.default_move(), 0)
    referee.unreadable_answer("bob", turn, "unreadable", 0)
    assert (referee.take_messages(), referee.take_entries()) == ([], [])


def test_only_the_offender_learns_more_than_the_seat_and_the_contract():
    referee = begin(seating=seating("zoe"))
    referee.take_messages()
    answer(referee, "pass")
    report, news, substitute = referee.take_messages()
    assert (report.to, type(report.message)) == ("ann", YouWereEjected)
    assert (report.message.contract, report.message.move) == ("spinner-required", "pass")
    assert (report.message.asked.first, report.message.asked.prompt) == (0, "the spinner")
    assert (news.to, news.message.events) == ("zoe", [Ejected(0, "spinner-required")])
    assert (substitute.to, substitute.message.house_bot) == (HALL, "heuristic")
    assert substitute.message.turn > report.message.asked.turn
    assert finish(referee).substituted[0] > 0


def test_a_lenient_table_refuses_the_move_and_keeps_the_turn_open():
    referee = begin(strict=False)
    referee.take_messages()
    answer(referee, "pass")
    assert outgoing(referee) == [("ann", MoveRefused)]
    assert finish(referee).ejections == []


def test_a_turn_is_sent_again_before_it_expires():
    referee = begin(time=TIME)
    referee.take_messages()
    run_clock(referee, 0, 15)
    assert set(outgoing(referee)) == {("ann", YourTurn)}
    run_clock(referee, 15, 15.3)
    assert referee.match.ejections[0].contract == "timeout"


def test_time_beyond_the_move_comes_out_of_the_bank_and_start_up_counts_once():
    referee = begin(time=TIME)
    answer(referee, now=12.1)
    assert referee.clock.banks == pytest.approx([3, 4, 4, 4])
    while referee.match.state.actor != 0:
        answer(referee, now=12.1)
    assert referee.take_messages()[-1].message.time_left == pytest.approx(4)
    assert finish(referee).thinking_ms[:2] == [12100, 0]


def test_a_late_or_faulty_house_seat_gets_the_default_move():
    referee = begin(seating=Seating([Attendee("parlour.random")] * 4), time=TIME)
    run_clock(referee, 0, 16)
    answer(referee, "nonsense", now=16)
    record = finish(referee)
    assert (record.ejections, sum(record.substituted)) == ([], 2)


def test_a_lenient_table_ejects_after_three_missed_turns_in_a_row():
    referee = begin(strict=False, time=TimeControl(1, 0, 0))
    run_clock(referee, 0, 5)
    assert not referee.match.ejections
    run_clock(referee, 5, 15)
    assert referee.match.ejections[0].contract == "timeout"


def test_a_reported_breach_ejects_its_sender_even_out_of_turn():
    referee = begin()
    referee.breach("cat", 0, "crash", "boom", 0)
    referee.breach("dan", 0, "made-up text", "boom", 0)
    referee.breach("zoe", 0, "crash", "boom", 0)
    ejections = [(it.seat, it.contract) for it in finish(referee).ejections]
    assert ejections == [(2, "crash"), (3, "malformed")]


def test_an_absent_seat_goes_to_the_house_and_comes_back_with_its_whole_view():
    referee = begin()
    referee.take_messages()
    referee.reseat(seating(ann={"away": True}), 0)
    assert outgoing(referee) == [(HALL, YourTurn)]
    answer(referee)
    while referee.match.state.actor != 0:
        answer(referee)
    referee.reseat(seating(), 0)
    to, turn = referee.take_messages()[-1]
    assert (to, turn.first) == ("ann", 0)


def test_sync_gives_the_rest_to_attendees_alone():
    referee = begin()
    answer(referee)
    referee.take_messages()
    for name in ("ann", "bob", "zoe"):
        referee.sync(name, 1, 0)
    assert outgoing(referee) == [("ann", EventsHappened), ("bob", YourTurn)]


def test_closing_the_table_aborts_the_game():
    referee = begin()
    referee.reseat(replace(seating(), closed=True), 0)
    assert referee.record.aborted == "the host stopped it"


def test_a_referee_restored_from_its_journal_goes_on_as_the_first_would():
    first = begin(time=TIME)
    answer(first, now=13)
    answer(first, "nonsense", now=13)
    for _ in range(9):
        answer(first, now=13)
    stored = msgspec.json.encode(first.take_entries())
    second = Referee(first.match.spec, msgspec.json.decode(stored, type=list[Entry]))
    second.resume()
    second.clock.start(0)
    asked, asked_again = first.take_messages()[-1].message, second.take_messages()[-1].message
    assert replace(asked_again, time_left=0) == replace(asked, time_left=0)
    assert second.clock.banks == first.clock.banks
    assert finish(second).to_json() == finish(first).to_json()


def test_a_secret_option_is_left_out_of_what_a_seat_is_told():
    referee = Referee(game_spec(options={"deals": 2}))
    referee.match.game = dataclasses.replace(referee.match.game, secret_options=("deals",))
    referee.resume()
    assert referee.take_messages()[0].message.setup.options == {"ace_run": True}
