// The page's WebSocket to the gateway, which it opens again whenever it is lost.

const RETRY_MS = [300, 1000, 2000, 5000];
const PASSING = ["unreachable", "no-answer", "too-fast", "refused"];

export class Socket {
  /** The account, null for a visitor, and undefined until the gateway has said. */
  name = undefined;
  isOpen = false;
  problem = null;
  #socket = null;
  #failures = 0;
  #requests = new Map();
  #count = 0;

  /** `hear` is called with each message, and `redraw` after anything has changed. */
  constructor(table, hear, redraw) {
    Object.assign(this, { table, hear, redraw });
    this.#connect();
  }

  get hasGivenUp() {
    return this.problem !== null && !PASSING.includes(this.problem.code);
  }

  send(order) {
    if (this.isOpen) this.#socket.send(JSON.stringify(order));
  }

  /** Make a request of the hall. A refusal rejects. */
  ask(type, fields = {}) {
    if (!this.isOpen) return Promise.reject(new Error("the hall cannot be reached just now"));
    this.send({ type: "ask", number: ++this.#count, request: { type, ...fields } });
    return new Promise((resolve, reject) => this.#requests.set(this.#count, { resolve, reject }));
  }

  #connect() {
    const query = this.table ? `?table=${encodeURIComponent(this.table)}` : "";
    this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket${query}`);
    this.#socket.onmessage = ({ data }) => {
      for (const message of JSON.parse(data)) this.#receive(message);
      this.redraw();
    };
    this.#socket.onclose = () => {
      this.isOpen = false;
      for (const { reject } of this.#requests.values())
        reject(new Error("the connection was lost"));
      this.#requests.clear();
      if (!this.hasGivenUp)
        setTimeout(() => this.#connect(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
      this.redraw();
    };
  }

  #receive(message) {
    if (message.type === "welcome")
      Object.assign(this, { name: message.name, isOpen: true, problem: null });
    else if (message.type === "problem") this.problem = message;
    else this.#failures = 0;
    if (message.type === "answer") {
      const { resolve, reject } = this.#requests.get(message.number);
      this.#requests.delete(message.number);
      if (message.reply.type === "error") reject(new Error(message.reply.message));
      else resolve(message.reply);
    }
    this.hear(message);
  }
}

export async function session(method, claim) {
  const response = await fetch("/session", { method, body: claim && JSON.stringify(claim) });
  if (!response.ok) throw new Error(await response.text());
}
