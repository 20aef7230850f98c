// Panning and zooming a board. Until someone moves it, the viewport shows all of it.

const NARROWEST = 120;
const WIDEST = 8000;
const SLIP_PX = 6;

export class Viewport {
  #box = null;
  #whole = null;
  #pointers = new Map();
  #travelled = 0;
  #board = null;
  #beforeCloseUp = null;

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
        if (isNew) queueMicrotask(this.redraw); // a close-up needs its size
      },
      onpointerdown: (event) => {
        if (this.#pointers.size === 0) this.#travelled = 0;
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

  /** Whether the last press moved the board, and so was no click. */
  get wasDragged() {
    return this.#travelled > SLIP_PX;
  }

  /** Go near a point, at `scale` pixels to a unit or more, until this is called without one. */
  closeUp(point, scale) {
    if (!point && this.#beforeCloseUp)
      [this.#box, this.#beforeCloseUp] = [this.#beforeCloseUp.box, null];
    if (!point || this.#beforeCloseUp || !this.#board?.isConnected) return;
    this.#beforeCloseUp = { box: this.#box };
    const { clientWidth, clientHeight } = this.#board;
    const fitting = Math.min(clientWidth, clientHeight) / NARROWEST;
    const wanted = Math.min(fitting, Math.max(scale, this.#board.getScreenCTM().a));
    const [width, height] = [clientWidth / wanted, clientHeight / wanted];
    this.#box = { x: point.x - width / 2, y: point.y - height / 2, width, height };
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
    this.#travelled += apart(before, event);
    if (!this.wasDragged) return;
    if (other)
      return this.zoom(apart(event, other) / apart(before, other) || 1, pointOf(board, other));
    const [from, to] = [pointOf(board, before), pointOf(board, event)];
    this.pan(from.x - to.x, from.y - to.y);
  }
}

const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

export const pointOf = (board, event) =>
  new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM().inverse());
