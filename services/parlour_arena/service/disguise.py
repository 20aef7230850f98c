"""A tournament as one account sees it. Its classmates have nicknames, and no hand-ins."""

from typing import NamedTuple, Self

from msgspec.structs import replace

from parlour.messages.arena import Entrant, Standings, Tournament
from parlour_course.audience import Audience
from parlour_course.courses.access import Rank


class Disguise(NamedTuple):
    nicknames: dict[str, str]
    own_seats: list[str] | None
    """The accounts whose results are the viewer's own. It is None for staff, who see all."""

    @classmethod
    async def load(
        cls, audience: Audience, course_id: str, assignment_id: str, entrants: list[Entrant]
    ) -> Self:
        if audience.rank(course_id) >= Rank.ASSISTANT:
            return cls({}, None)
        nicknames = await audience.nicknames(course_id, [each.player for each in entrants])
        return cls(nicknames, await audience.own_seats(assignment_id))

    def name(self, name: str) -> str:
        return self.nicknames.get(name, name)

    def tournament(self, tournament: Tournament) -> Tournament:
        if self.own_seats is None:
            return tournament
        entrants = tournament.terms.entrants
        own = {each.name for each in entrants if each.player in self.own_seats}
        shown = [Entrant(self.name(each.name), self.name(each.player)) for each in entrants]
        if self.nicknames:  # the order of the class list would give the names away
            shown.sort(key=lambda entrant: entrant.name)
        return replace(
            tournament,
            terms=replace(tournament.terms, entrants=shown),
            absent=sorted(map(self.name, tournament.absent)),
            hand_ins={name: held for name, held in tournament.hand_ins.items() if name in own},
        )

    def standings(self, standings: Standings) -> Standings:
        if self.own_seats is None:
            return standings
        rows = [replace(row, name=self.name(row.name)) for row in standings.rows]
        pairs = [
            replace(pair, first=self.name(pair.first), second=self.name(pair.second))
            for pair in standings.pairs
        ]
        if provenance := standings.provenance:
            hashes = sorted((self.name(name), each) for name, each in provenance.hashes.items())
            provenance = replace(provenance, seed=None, hashes=dict(hashes))
        return replace(
            standings,
            tournament=self.tournament(standings.tournament),
            rows=sorted(rows, key=lambda row: (row.place, row.name.casefold())),
            pairs=pairs,
            provenance=provenance,
            amendments=[],
            notes=[] if standings.tournament.terms.method == "alone" else standings.notes,
        )
