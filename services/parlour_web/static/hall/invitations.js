// The tables to which one has been asked, shown on every page until one answers.

import { h } from "parlour_web/dom.js";
import { isHouse, shownName } from "parlour_web/words.js";

const MAX_SHOWN = 3;

/** Whether a table has a seat that `name` can take now. */
export const hasSeatFor = (table, name) =>
  table.state === "waiting" &&
  !isHouse(name) &&
  !table.booted.includes(name) &&
  table.seats.some(
    (seat) => seat.kind === "open" || (seat.kind === "reserved" && seat.name === name),
  );

export async function joinTable(hall, table) {
  if (hasSeatFor(table, hall.socket.name))
    await hall.socket.ask("join_table", { table: table.id, live: true });
  hall.go(`/tables/${table.id}`);
}

export function invitationsFor(hall) {
  let tables = [];

  async function refresh() {
    if (hall.socket.name)
      ({ tables } = await hall.socket.ask("list_tables", { invited: true, limit: MAX_SHOWN }));
  }

  function invitation(table) {
    const decline = async () => {
      await hall.socket.ask("leave_table", { table: table.id });
      await refresh();
    };
    const join = () => hall.attempt(() => joinTable(hall, table));
    const title = hall.titleOf(table.game);
    const words = table.previous_table
      ? `The next table of ${title} is open.`
      : [h("bdi", shownName(table.host ?? "")), ` invites you to ${title}.`];
    const label = hasSeatFor(table, hall.socket.name) ? "Accept" : "Watch";
    return h(
      "p.banner",
      { key: table.id, role: "status" },
      h("span", words),
      h("button.small.primary", { onclick: join }, label),
      h("button.small", { onclick: () => hall.attempt(decline) }, "Decline"),
    );
  }

  return {
    refresh,
    /** `shown` has the ids of the tables that the page already shows. */
    draw: (shown) => tables.filter((table) => !shown.includes(table.id)).map(invitation),
  };
}
