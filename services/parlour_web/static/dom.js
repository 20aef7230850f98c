// A page is a function of its state: `h` describes it, and `render` makes the document agree.
// Strings only ever become text nodes, so no name or message can be read as markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

const MEANING = ["data-move", "data-choice", "disabled", "href"];

const drawnAs = new WeakMap();
const changedAt = new WeakMap();

/** When an element appeared, or last changed what a press on it does. */
export const lastChange = (node) => changedAt.get(node) ?? -Infinity;

const meansTheSame = (old, props) =>
  !old.onclick === !props.onclick && MEANING.every((name) => old[name] === props[name]);

/**
 * An element, as in `h("button.primary", { onclick }, "Sit")`. Beside attributes and handlers it
 * takes `key` (its identity among its siblings), `style` (an object), `class` (names, each with
 * whether it applies) and `drawn` (called with the element, and whether it is new).
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const props = rest[0]?.constructor === Object ? { ...rest.shift() } : {};
  for (const [name, applies] of Object.entries(props.class ?? {})) if (applies) classes.push(name);
  props.class = classes.join(" ") || null;
  return new Shape(tag, props, flatten(rest));
}

class Shape {
  constructor(tag, { key, drawn, style = {}, ...props }, children) {
    Object.assign(this, { tag, key, drawn, style, props, children });
  }
}

const isAbsent = (value) => value === null || value === undefined || value === false;

function flatten(children) {
  return children
    .flat(Infinity)
    .filter((child) => !isAbsent(child) && child !== "")
    .map((child) => (child instanceof Shape ? child : String(child)));
}

/** Elements that are still wanted stay where they are, and so keep their focus and scroll. */
export function render(parent, ...children) {
  const afterwards = [];
  patchChildren(parent, flatten(children), afterwards);
  for (const call of afterwards) call();
}

const identity = (shape) =>
  shape instanceof Shape ? `${shape.tag} ${shape.key ?? shape.props.class?.split(" ")[0]}` : "";

function patchChildren(parent, shapes, afterwards) {
  const spare = Map.groupBy(parent.childNodes, (node) => identity(drawnAs.get(node)));
  const nodes = shapes.map((shape) => spare.get(identity(shape))?.shift() ?? create(shape, parent));
  for (const unused of spare.values()) for (const node of unused) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node)
      parent.insertBefore(node, parent.childNodes[index] ?? null);
    if (drawnAs.get(node) !== shapes[index]) patch(node, shapes[index], afterwards);
  });
}

function create(shape, parent) {
  if (!(shape instanceof Shape)) return document.createTextNode("");
  const isSvg = shape.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, shape.tag) : document.createElement(shape.tag);
}

function patch(node, shape, afterwards) {
  const old = drawnAs.get(node);
  drawnAs.set(node, shape);
  if (!(shape instanceof Shape)) {
    node.data = shape;
    return;
  }
  if (!old || !meansTheSame(old.props, shape.props)) changedAt.set(node, performance.now());
  patchChildren(node, shape.children, afterwards);
  for (const name in { ...old?.style, ...shape.style }) {
    if (old?.style[name] !== shape.style[name])
      node.style.setProperty(name, shape.style[name] ?? "");
  }
  for (const name in { ...old?.props, ...shape.props }) {
    if (old?.props[name] !== shape.props[name]) set(node, name, shape.props[name]);
  }
  if (shape.drawn) afterwards.push(() => shape.drawn(node, !old));
}

function set(node, name, value) {
  if (name.startsWith("on")) node[name] = value || null;
  else if (PROPERTIES.has(name)) node[name] = value ?? "";
  else if (name.startsWith("aria-") && typeof value === "boolean") node.setAttribute(name, value);
  else if (isAbsent(value)) node.removeAttribute(name);
  else node.setAttribute(name, value === true ? "" : value);
}

/** Cache `draw` by its arguments, so that `render` skips a shape that has not changed. */
export function remembered(draw) {
  const shapes = new Map();
  return (...values) => {
    const key = JSON.stringify(values);
    if (!shapes.has(key)) shapes.set(key, draw(...values));
    return shapes.get(key);
  };
}

export const range = (length) => Array.from({ length }, (_, index) => index);

/** The data that the server put into the page. */
export async function pageData() {
  const bytes = atob(document.getElementById("data").text);
  const packed = new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
