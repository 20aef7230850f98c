// Plays matches on server.js, a bare socket for each seat, and prints the figures as JSON.
// Arguments: the port, the tables at once, and the rounds of matches.
const { io } = require("socket.io-client");

const [port, tables, rounds] = process.argv.slice(2).map(Number);
const suit = (card) => Math.floor(card / 18);
const gaps = [];

function sit(match, seat) {
  const socket = io(`http://127.0.0.1:${port}/tricks`, { transports: ["websocket"], forceNew: true });
  const act = (state) => {
    if (state.ctx.gameover) return match.finish();
    if (state.ctx.currentPlayer !== seat) return;
    const now = performance.now();
    if (match.last) gaps.push(now - match.last);
    match.last = now;
    const { hands, trick } = state.G;
    const card = hands[seat].find((it) => trick.length && suit(it) === suit(trick[0])) ?? hands[seat][0];
    const action = { type: "MAKE_MOVE", payload: { type: "play", args: [card], playerID: seat } };
    socket.emit("update", action, state._stateID, match.id, seat);
  };
  socket.on("update", (_, state) => act(state));
  socket.emit("sync", match.id, seat, undefined, 4);
  return new Promise((seated) =>
    socket.once("sync", (_, { state }) => seated({ socket, begin: () => act(state) })),
  );
}

async function open() {
  const match = { id: `${process.pid}-${Math.random()}`, seats: [] };
  match.finished = new Promise((resolve) => (match.finish = resolve));
  for (const seat of ["0", "1", "2", "3"]) match.seats.push(await sit(match, seat));
  return match;
}

(async () => {
  let milliseconds = 0;
  for (let round = 0; round < rounds; round++) {
    const matches = await Promise.all(Array.from({ length: tables }, open));
    const start = performance.now();
    for (const match of matches) match.seats[0].begin();
    await Promise.all(matches.map((match) => match.finished));
    milliseconds += performance.now() - start;
    for (const match of matches) for (const { socket } of match.seats) socket.close();
  }
  const median = gaps.sort((a, b) => a - b)[gaps.length >> 1] / 1000;
  console.log(JSON.stringify({ rate: (72_000 * tables * rounds) / milliseconds, median }));
})();
