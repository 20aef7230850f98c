// The page's WebSocket to the gateway, which it opens again whenever it is lost.

const RETRY_MS = [300, 1000, 2000, 5000];
const PASSING = ["unreachable", "no-answer", "too-fast", "refused"];

const refusal = ({ code, message }) => Object.assign(new Error(message), { code });
const unreachable = (message) => refusal({ code: "unreachable", message });

export class Socket {
  /** The account, null for a visitor, and undefined until the gateway has said. */
  name = undefined;
  role = null;
  masthead = null;
  isOpen = false;
  isLeaving = false;
  problem = null;
  #socket = null;
  #failures = 0;
  #requests = new Map();
  #unanswered = new Map();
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

  /** Send a request, unless the same one is still waiting. A refusal rejects the promise. */
  ask(type, fields = {}) {
    if (this.isLeaving) return new Promise(() => {});
    if (!this.isOpen) return Promise.reject(unreachable("the hall cannot be reached just now"));
    const request = { type, ...fields };
    const key = JSON.stringify(request);
    if (!this.#unanswered.has(key)) {
      this.send({ type: "ask", number: ++this.#count, request });
      const answer = new Promise((resolve, reject) =>
        this.#requests.set(this.#count, { resolve, reject }),
      );
      const forget = () => this.#unanswered.delete(key);
      this.#unanswered.set(key, answer.finally(forget));
    }
    return this.#unanswered.get(key);
  }

  #connect() {
    const query = this.table ? `?table=${encodeURIComponent(this.table)}` : "";
    this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket${query}`);
    this.#socket.onmessage = ({ data }) => {
      const messages = JSON.parse(data);
      if (messages.some((message) => this.#isForAnother(message))) return this.#startAfresh();
      for (const message of messages) this.#receive(message);
      this.redraw();
    };
    this.#socket.onclose = () => {
      this.isOpen = false;
      for (const { reject } of this.#requests.values())
        reject(unreachable("the connection was lost"));
      this.#requests.clear();
      if (!this.hasGivenUp)
        setTimeout(() => this.#connect(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
      this.redraw();
    };
  }

  #isForAnother({ type, masthead }) {
    return type === "welcome" && this.name !== undefined && masthead.name !== this.name;
  }

  /** Someone signed in or out elsewhere, so nothing that the page holds may stay. */
  #startAfresh() {
    if (!this.isLeaving) location.reload();
  }

  #receive(message) {
    if (message.type === "welcome") {
      const { masthead } = message;
      const { name, role } = masthead;
      Object.assign(this, { name, role, masthead, isOpen: true, problem: null });
    } else if (message.type === "problem") this.problem = message;
    else this.#failures = 0;
    if (message.type === "answer") {
      const { resolve, reject } = this.#requests.get(message.number);
      this.#requests.delete(message.number);
      if (message.reply.type === "error") reject(refusal(message.reply));
      else resolve({ ...message.reply, wording: message.wording });
    }
    this.hear(message);
  }
}

export const session = (method, claim, ending = "") =>
  fetchJson(`/session${ending}`, method, claim && JSON.stringify(claim));

export async function fetchJson(address, method, body) {
  const response = await fetch(address, { method, body }).catch(() => {
    throw unreachable("the hall cannot be reached just now");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
