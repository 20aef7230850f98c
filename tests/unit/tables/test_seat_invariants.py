"""Random commands from random people, and what must hold whatever they do."""

from copy import deepcopy
from datetime import UTC, datetime, timedelta

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from parlour import ParlourError
from parlour._protocol.names import OPERATOR, VISITOR, is_player
from parlour.client import StateEvent
from parlour.client._table_state import TableState
from parlour.messages import tables as messages
from parlour_tables.tables.actions import act, require_rights
from parlour_tables.tables.creation import new_table

PLAYERS = ["ann", "bob", "cy", "di", "ed"]
TRANSITIONS = {
    *[("created", "connected"), ("connected", "waiting"), ("waiting", "playing")],
    *[("playing", "waiting"), ("waiting", "done"), ("playing", "done")],
}

names, senders = st.sampled_from(PLAYERS), st.sampled_from([*PLAYERS, OPERATOR, VISITOR])
numbers, here = st.integers(-1, 4), {"table": st.just("t")}
kinds = st.sampled_from(["open", "bot", "reserved"])
joins = st.builds(messages.JoinTable, **here, seat=st.none() | numbers, live=st.booleans())
comings_and_goings = st.one_of(
    joins,
    st.builds(messages.WatchTable, **here),
    st.builds(messages.LeaveTable, **here),
    st.builds(messages.Say, **here, text=st.sampled_from(["hello", "", "\a"])),
)
orders = st.one_of(
    st.builds(messages.SetSeat, **here, seat=numbers, kind=kinds, name=st.none() | names),
    st.builds(messages.BootPlayer, **here, name=senders),
    st.builds(messages.InvitePlayer, **here, name=names),
    st.builds(messages.StartTable, **here),
    st.builds(messages.StopTable, **here),
)


class AnyTable(RuleBasedStateMachine):
    @initialize(host=st.sampled_from(["ann", OPERATOR]), auto=st.booleans(), private=st.booleans())
    def create(self, host, auto, private):
        self.now, self.dealt_to = datetime(2030, 1, 1, tzinfo=UTC), None
        request = messages.CreateTable(
            game="dominoes",
            games=4,
            auto_start=auto,
            private=private,
            invited=PLAYERS,
            fill_after=60,
        )
        self.table = new_table("t", host, request, self.now)
        self.picture = TableState("t", "ann")
        self.advance()

    @rule(sender=names, action=joins)
    def sit(self, sender, action):
        self.attempt(sender, action)

    @rule(sender=senders, action=comings_and_goings | orders)
    def anyone_tries(self, sender, action):
        may_order = sender in (self.table.public.host, OPERATOR)
        is_order = isinstance(
            action,
            messages.SetSeat | messages.BootPlayer | messages.StartTable | messages.StopTable,
        )
        assert not self.attempt(sender, action) or may_order or not is_order

    @rule(action=orders)
    def the_host_orders(self, action):
        self.attempt(self.table.public.host or OPERATOR, action)

    @precondition(lambda self: self.table.public.played > 1)
    @rule(sender=senders)
    def close(self, sender):
        self.attempt(sender, messages.CloseTable(table="t"))

    @precondition(lambda self: self.dealt_to)
    @rule()
    def the_game_ends(self):
        self.dealt_to = None
        self.table.end_game()
        self.advance()

    @rule(seconds=st.sampled_from([1, 61]))
    def time_passes(self, seconds):
        self.now += timedelta(seconds=seconds)
        self.table.lapse(self.now)
        self.advance()

    def attempt(self, sender, action):
        before = deepcopy(self.table)
        try:
            require_rights(self.table, sender, action)
            act(self.table, sender, action, self.now)
        except ParlourError:
            assert self.table == before
            return False
        assert before.public.state != "done" or self.table == before
        assert (self.table.public == before.public) or (
            self.table.public.version > before.public.version
        )
        self.advance()
        return True

    def advance(self):
        if spec := self.table.advance(self.now):
            assert self.dealt_to is None
            self.dealt_to = [attendee.name for attendee in spec.seating.seats]
        events = [*self.picture.see(self.table.public), *self.picture.see_engine()]
        if self.table.public.state == "done" != self.picture.state:
            events += self.picture.finish()
        assert {(it.old, it.new) for it in events if isinstance(it, StateEvent)} <= TRANSITIONS
        assert self.picture.state == self.table.public.state

    @invariant()
    def nobody_is_in_two_places(self):
        table = self.table
        named = [it.name for it in table.public.seats if it.kind not in ("open", "bot")]
        assert len(set(named)) == len(named)
        assert len({*table.players, *table.spectators}) == len(table.players + table.spectators)

    @invariant()
    def a_seats_kind_agrees_with_its_name_and_the_state(self):
        state = self.table.public.state
        assert len(self.table.public.seats) == 4
        for seat in self.table.public.seats:
            assert (seat.kind == "open") == (seat.name is None)
            assert seat.name is None or (seat.kind == "bot") != is_player(seat.name)
            assert (state, seat.kind) not in [
                ("waiting", "abandoned"),
                ("playing", "open"),
                ("playing", "reserved"),
            ]

    @invariant()
    def a_dealt_seat_never_passes_to_another_name(self):
        seating = self.table.seating()
        assert self.dealt_to == (seating and [attendee.name for attendee in seating.seats])

    @invariant()
    def the_booted_stay_away_and_a_player_is_never_without_a_host(self):
        table = self.table
        assert not table.barred & table.present
        assert table.public.host != VISITOR
        assert table.public.host or not any(map(is_player, table.players + table.spectators))


TestAnyTable = AnyTable.TestCase
TestAnyTable.settings = settings(max_examples=60, stateful_step_count=50)
