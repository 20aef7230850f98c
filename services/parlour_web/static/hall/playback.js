// Bots move faster than anyone can follow, so a live game's frames are shown at a person's pace.

import { withView } from "parlour_web/stage.js";

const MAX_LAG_MS = 9000;
const KEPT_LINES = 400;

export class Playback {
  /** The latest `progress` whose frames have begun to be shown. */
  game = null;
  frame = null;
  lines = [];
  #queue = [];
  #timer = null;

  /** `pace()` is the time for a frame, in milliseconds, and `dwell(event)` a multiple of it. */
  constructor(pace, dwell, redraw) {
    Object.assign(this, { pace, dwell, redraw });
  }

  /** A turn or an outcome is shown only once everything that led to it has been. */
  get isUpToDate() {
    return this.#queue.length === 0;
  }

  get secondsLeft() {
    return (this.game.deadline - performance.now()) / 1000;
  }

  add(progress) {
    const game = { ...progress, deadline: performance.now() + 1000 * progress.time_left };
    const [first, ...rest] = progress.frames;
    const last = this.#queue.at(-1);
    if (first || progress.earlier)
      this.#queue.push(
        { game, frame: first, earlier: progress.earlier },
        ...rest.map((frame) => ({ game, frame })),
      );
    else if (last) last.game = game;
    else this.game = game;
    if (this.#timer === null) this.#advance();
  }

  /** One's own move is not kept waiting. */
  hurry() {
    clearTimeout(this.#timer);
    this.#timer = null;
  }

  #advance() {
    this.#timer = null;
    while (this.#queue.length > 0 && this.#timer === null) {
      this.#show(this.#queue.shift());
      const wait =
        document.hidden || !this.frame
          ? 0
          : this.dwell(this.frame.event) *
            Math.min(this.pace(), this.#budget() / (this.#queue.length + 1));
      if (wait >= 30) this.#timer = setTimeout(() => this.#advance(), wait);
    }
    this.redraw();
  }

  /** The time for what is queued. A player's clock is running, so it takes little of that. */
  #budget() {
    const { turn, deadline } = this.#queue.at(-1)?.game ?? {};
    return turn ? Math.min(MAX_LAG_MS, (deadline - performance.now()) / 8) : MAX_LAG_MS;
  }

  #show({ game, frame, earlier }) {
    if (earlier) Object.assign(this, { lines: [...earlier], frame: null });
    this.game = game;
    if (!frame) return;
    this.frame = withView(frame, this.frame);
    this.lines.push({ says: frame.says, milestone: frame.milestone, event: frame.event });
    if (this.lines.length > 2 * KEPT_LINES) this.lines.splice(0, KEPT_LINES);
  }
}
