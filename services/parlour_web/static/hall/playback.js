// Bots move faster than anyone can follow, so a live game's frames are shown at a person's pace.

import { withView } from "parlour_web/stage.js";

const MAX_LAG_MS = 9000;
const KEPT_LINES = 400;

export class Playback {
  /** The latest `progress` whose frames have begun to be shown. */
  game = null;
  frame = null;
  lines = [];
  /** The frames that the score sheet has a line for. */
  sheet = [];
  #queue = [];
  #timer = null;
  #lastHeard = 0;

  /** `pace()` is the time for a frame, in milliseconds, and `dwell(event)` a multiple of it. */
  constructor(pace, dwell, redraw) {
    Object.assign(this, { pace, dwell, redraw });
  }

  /** A turn or an outcome is shown only once everything that led to it has been. */
  get isUpToDate() {
    return this.#queue.length === 0;
  }

  /** The last frame has had its time too, so something else may cover it. */
  get isAtRest() {
    return this.isUpToDate && this.#timer === null;
  }

  get secondsLeft() {
    return (this.game.deadline - performance.now()) / 1000;
  }

  add(progress) {
    this.#lastHeard = performance.now();
    const game = { ...progress, deadline: this.#lastHeard + 1000 * progress.time_left };
    const [first, ...rest] = progress.frames;
    const last = this.#queue.at(-1);
    if (progress.earlier && this.game?.game_id === game.game_id) this.#skipQueue();
    if (first || progress.earlier)
      this.#queue.push(
        { game, frame: first, isAfresh: Boolean(progress.earlier) },
        ...rest.map((frame) => ({ game, frame })),
      );
    else if (last) last.game = game;
    else this.game = game;
    if (this.#timer === null) this.#advance();
  }

  /** The player's own move is shown at once. */
  hurry() {
    clearTimeout(this.#timer);
    this.#timer = null;
  }

  #skipQueue() {
    this.#queue = [];
    this.hurry();
  }

  #advance() {
    this.#timer = null;
    while (this.#queue.length > 0 && this.#timer === null) {
      this.#show(this.#queue.shift());
      const wait = document.hidden || !this.frame ? 0 : this.#wait();
      if (wait >= 30) this.#timer = setTimeout(() => this.#advance(), wait);
    }
    this.redraw();
  }

  #wait() {
    const dwellOn = ({ frame }) => (frame ? this.dwell(frame.event) : 0);
    const total = this.#queue.reduce((sum, step) => sum + dwellOn(step), dwellOn(this));
    return dwellOn(this) * Math.min(this.pace(), this.#budget() / total);
  }

  /** The time for the queued frames. It is short while the player's clock is running. */
  #budget() {
    const { turn, deadline } = this.#queue.at(-1)?.game ?? {};
    const lag = turn ? Math.min(MAX_LAG_MS, (deadline - this.#lastHeard) / 8) : MAX_LAG_MS;
    return this.#lastHeard + lag - performance.now();
  }

  #show({ game, frame, isAfresh }) {
    if (isAfresh) {
      const sheet = game.sheet.map((line) => withView(line));
      Object.assign(this, { lines: [...game.earlier], sheet, frame: null });
    }
    this.game = game;
    if (!frame) return;
    this.frame = withView(frame, this.frame);
    this.lines.push(frame);
    if (frame.scores) this.sheet.push(this.frame);
    if (this.lines.length > 2 * KEPT_LINES) this.lines.splice(0, KEPT_LINES);
  }
}
