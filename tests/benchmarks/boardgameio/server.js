// boardgame.io serving a four-seat trick game of 72 moves with hidden hands.
// Arguments: a port, and optionally the URL of a Redis in which to store every move.
const { Server } = require("boardgame.io/server");
const { Async } = require("boardgame.io/internal");
const { INVALID_MOVE } = require("boardgame.io/core");
const Redis = require("ioredis");

const suit = (card) => Math.floor(card / 18);

const tricks = {
  name: "tricks",
  disableUndo: true,
  setup: ({ random }) => {
    const deck = random.Shuffle([...Array(72).keys()]);
    const hands = [0, 1, 2, 3].map((seat) => deck.slice(18 * seat, 18 * seat + 18));
    return { hands, trick: [], played: 0 };
  },
  playerView: ({ G, playerID }) => ({
    ...G,
    hands: G.hands.map((hand, seat) => (String(seat) === playerID ? hand : null)),
  }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    play: {
      client: false,
      move: ({ G, playerID }, card) => {
        const hand = G.hands[playerID];
        const follows = (each) => G.trick.length && suit(each) === suit(G.trick[0]);
        if (!hand.includes(card) || (hand.some(follows) && !follows(card))) return INVALID_MOVE;
        hand.splice(hand.indexOf(card), 1);
        G.trick = G.trick.length === 3 ? [] : [...G.trick, card];
        G.played += 1;
      },
    },
  },
  endIf: ({ G }) => G.played === 72,
};

// One round trip for each read and each write.
class RedisStorage extends Async {
  constructor(url) {
    super();
    this.redis = new Redis(url, { enableAutoPipelining: true });
  }
  async connect() {}
  async createMatch(id, { initialState, metadata }) {
    const state = JSON.stringify(initialState);
    await this.redis.hset(`bgio:${id}`, { state, initialState: state, metadata: JSON.stringify(metadata) });
  }
  async setState(id, state, log = []) {
    const writes = this.redis.multi().hset(`bgio:${id}`, "state", JSON.stringify(state));
    await writes.rpush(`bgio:${id}:log`, JSON.stringify(log)).exec();
  }
  async setMetadata(id, metadata) {
    await this.redis.hset(`bgio:${id}`, "metadata", JSON.stringify(metadata));
  }
  async fetch(id, wanted) {
    const fields = ["state", "initialState", "metadata"].filter((field) => wanted[field]);
    const values = await this.redis.hmget(`bgio:${id}`, fields);
    const found = Object.fromEntries(fields.map((it, at) => [it, JSON.parse(values[at]) ?? undefined]));
    if (wanted.log) found.log = (await this.redis.lrange(`bgio:${id}:log`, 0, -1)).flatMap((it) => JSON.parse(it));
    return found;
  }
}

const [port, redisUrl] = process.argv.slice(2);
const server = Server({ games: [tricks], origins: [], db: redisUrl && new RedisStorage(redisUrl) });
server.app.server.listen(Number(port), "127.0.0.1", () => console.log("listening"));
if (redisUrl) server.db.connect();
