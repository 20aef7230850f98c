// Panning and zooming a board. Until someone moves it, the viewport shows all of it.

const NARROWEST = 120;
const WIDEST = 8000;
/** A finger that moves less than this has still only tapped. */
const SLIP_PX = 14;
/** The room that a close-up leaves around what it shows, which the coach's signs reach into. */
const BORDER = 24;

export class Viewport {
  #box = null;
  #whole = null;
  #pointers = new Map();
  #press = null;
  #board = null;
  #closeUp = null;
  /** The point of the board at which the last press began. */
  pressed = null;
  /** Whether the last press moved the board, and so was no click. */
  wasDragged = false;

  constructor(redraw) {
    this.redraw = redraw;
  }

  /** The attributes and handlers of an `svg` whose content lies within `whole`. */
  props(whole) {
    this.#whole = whole;
    const { x, y, width, height } = this.#box ?? whole;
    const release = (event) => this.#pointers.delete(event.pointerId);
    return {
      viewBox: `${x} ${y} ${width} ${height}`,
      drawn: (board, isNew) => {
        this.#board = board;
        if (isNew) new ResizeObserver(() => this.#resized()).observe(board.parentNode);
      },
      onpointerdown: (event) => {
        this.wasDragged = this.#pointers.size > 0;
        [this.#press, this.pressed] = [event, pointOf(event.currentTarget, event)];
        this.#pointers.set(event.pointerId, event);
      },
      onpointermove: (event) => this.#drag(event),
      onpointerup: release,
      onpointercancel: release,
      onpointerleave: release,
      onwheel: (event) => {
        event.preventDefault();
        this.zoom(Math.exp(-event.deltaY / 500), pointOf(event.currentTarget, event));
      },
    };
  }

  /** Show an `area` whole, at `scale` pixels to a unit if it fits. Null ends the close-up. */
  closeUp(focus) {
    const key = JSON.stringify(focus);
    if (!focus && this.#closeUp) [this.#box, this.#closeUp] = [this.#closeUp.before, null];
    if (!focus || key === this.#closeUp?.key || !this.#board?.isConnected) return;
    this.#closeUp = { key, before: this.#closeUp ? this.#closeUp.before : this.#box };
    const { area, scale } = focus;
    const screen = this.#board.getBoundingClientRect();
    const now = this.#board.getScreenCTM();
    const fitting = Math.min(
      screen.width / (area.width + 2 * BORDER),
      screen.height / (area.height + 2 * BORDER),
    );
    const wanted = Math.min(fitting, Math.max(scale, now.a));
    const [width, height] = [screen.width / wanted, screen.height / wanted];
    // The area stays under the finger if it can, so that a second tap finds it.
    const middle = new DOMPoint(area.x + area.width / 2, area.y + area.height / 2);
    const under = middle.matrixTransform(now);
    const start = (centre, pixels, length, reach) =>
      centre - Math.max(reach, Math.min(length - reach, pixels / wanted));
    this.#box = {
      x: start(middle.x, under.x - screen.x, width, area.width / 2 + BORDER),
      y: start(middle.y, under.y - screen.y, height, area.height / 2 + BORDER),
      width,
      height,
    };
  }

  #resized() {
    if (this.#closeUp) this.#closeUp.key = null;
    this.redraw();
  }

  fit() {
    this.#box = null;
    this.redraw();
  }

  zoom(factor, about) {
    const { x, y, width, height } = this.#box ?? this.#whole;
    const scale = Math.min(WIDEST, Math.max(NARROWEST, width / factor)) / width;
    const fixed = about ?? { x: x + width / 2, y: y + height / 2 };
    this.#box = {
      x: fixed.x + (x - fixed.x) * scale,
      y: fixed.y + (y - fixed.y) * scale,
      width: width * scale,
      height: height * scale,
    };
    this.redraw();
  }

  pan(across, down) {
    const box = this.#box ?? this.#whole;
    this.#box = { ...box, x: box.x + across, y: box.y + down };
    this.redraw();
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    const board = event.currentTarget;
    const other = [...this.#pointers.values()].find((each) => each !== before);
    this.#pointers.set(event.pointerId, event);
    this.wasDragged ||= apart(this.#press, event) > SLIP_PX;
    if (!this.wasDragged) return;
    if (other)
      return this.zoom(apart(event, other) / apart(before, other) || 1, pointOf(board, other));
    const [from, to] = [pointOf(board, before), pointOf(board, event)];
    this.pan(from.x - to.x, from.y - to.y);
  }
}

const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

const pointOf = (board, event) =>
  new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM().inverse());
