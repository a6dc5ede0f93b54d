// Making elements. Text is always set as text: only the game's own drawings, which escape theirs, are markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "drawing") node.innerHTML = value;
    else if (name === "style") Object.assign(node.style, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, label);

export const labelled = (label, control) => html("label", { class: "field" }, html("span", {}, label), control);

export const problemLine = (id) => html("p", { id, class: "problem", role: "alert" });

// A message, with what it has between backticks set as code.
export const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? html("code", {}, part) : part));

// Each option is a text, or a value and its text.
export function select(options, value, onchange, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const made = pairs.map(([own, text]) => html("option", { value: own, selected: String(own) === String(value) }, text));
  return html("select", { onchange: (event) => onchange(event.target.value), ...attributes }, made);
}

// Replace a part of the page. An element with the same id gets the focus back.
export function show(place, ...children) {
  const active = place.contains(document.activeElement) ? document.activeElement : null;
  place.replaceChildren(...present(children));
  if (active?.id) byId(active.id)?.focus({ preventScroll: true });
}

const drawnFrom = new Map();

// Whether `data` differs from the last time that this was asked. A part that is typed in is drawn again only then,
// since a new box has lost the text, the caret and the selection, and a new list has closed.
export function hasChanged(part, data) {
  const before = drawnFrom.get(part);
  drawnFrom.set(part, JSON.stringify(data));
  return drawnFrom.get(part) !== before;
}

// Tabs for the panels with these ids. The choice survives a reload.
export function tabs(list, titles, onchange = () => {}) {
  const ids = Object.keys(titles);
  const choose = (id) => {
    sessionStorage.setItem(list.id, id);
    for (const old of list.children) byId(old.getAttribute("aria-controls")).hidden = true;
    const made = ids.map((own) => {
      const onkeydown = (event) => {
        const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!step) return;
        const next = ids.at((ids.indexOf(own) + step) % ids.length);
        choose(next);
        byId(`${next}-tab`).focus();
      };
      const state = { "aria-selected": String(own === id), "aria-controls": own, tabindex: own === id ? 0 : -1 };
      return button(titles[own], () => choose(own), { id: `${own}-tab`, role: "tab", onkeydown, ...state });
    });
    show(list, made);
    byId(id).hidden = false;
    onchange(id);
  };
  choose(ids.includes(sessionStorage.getItem(list.id)) ? sessionStorage.getItem(list.id) : ids[0]);
  return choose;
}

// Where the pointer is, in a picture's own units.
export function pointIn(picture, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
}
