// The map, whose things are dragged by whole areas. The form has `unit`, the size of an area in the drawings; `things`,
// each with its `name`, `box` in areas, `drawing`, `can_go` and `can_turn`; and the names that it `can_add`.

import { button, byId, html, pointIn, problemLine, show, svg } from "./dom.js";
import { figuresAreStale, rowOnShow } from "./figures.js";
import { actOnShown, on, state } from "./server.js";

const MARGIN = 1; // areas of table around the map
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LEAST_LABELLED = 0.01;

let chosen = null; // the name of a thing
let showsLosses = true;

const form = () => state.study.forms.map;
const thingId = (name) => `thing-${form().things.findIndex((thing) => thing.name === name)}`;

// A refusal is pinned to the area `at`, if there is one.
async function make(gesture, at) {
  const { problem } = await actOnShown("study/make", { gesture: { panel: "map", ...gesture } }, "map-problem");
  const note = byId("map-problem");
  const place = byId("map-picture").getScreenCTM();
  const frame = note.parentElement.getBoundingClientRect();
  const [x, y] = at ?? [0, 0];
  const point = new DOMPoint(x * form().unit, y * form().unit).matrixTransform(place);
  const within = (value, most) => `${Math.max(0, Math.min(value, most))}px`;
  note.style.left = at ? within(point.x - frame.left - note.offsetWidth / 2, frame.width - note.offsetWidth) : 0;
  note.style.top = at ? within(point.y - frame.top, frame.height - note.offsetHeight) : 0;
  return !problem;
}

function movable(thing) {
  const { unit } = form();
  const [left, top, width, height] = thing.box;
  const frame = svg("rect", { class: "frame", x: left * unit, y: top * unit, width: width * unit, height: height * unit, rx: 6 });
  const node = svg("g", { id: thingId(thing.name), class: "thing", tabindex: 0, role: "button", "aria-label": thing.name },
    svg("g", { drawing: thing.drawing }), frame);
  let by = [0, 0];
  let grabbed = null;

  const lift = (step) => {
    by = step;
    node.classList.toggle("lifted", by.some(Boolean));
    node.setAttribute("transform", `translate(${by[0] * unit} ${by[1] * unit})`);
    byId("lifted").setAttribute("href", by.some(Boolean) ? `#${node.id}` : ""); // drawn again above the rest
  };
  const drop = async () => {
    const step = by.map(Math.round);
    grabbed = null;
    lift(step);
    const at = [left + step[0] + width / 2, top + step[1] + height];
    if (step.some(Boolean) && !(await make({ kind: "move", thing: thing.name, by: step }, at))) lift([0, 0]);
  };

  node.onfocus = () => choose(thing.name);
  node.onblur = () => grabbed || lift([0, 0]);
  node.onpointerdown = (event) => {
    grabbed = pointIn(byId("map-picture"), event);
    node.setPointerCapture(event.pointerId);
    node.focus({ preventScroll: true });
    event.preventDefault();
  };
  node.onpointermove = (event) => {
    const point = grabbed && pointIn(byId("map-picture"), event);
    if (point) lift([(point.x - grabbed.x) / unit, (point.y - grabbed.y) / unit]);
  };
  node.onpointerup = () => grabbed && drop();
  node.onpointercancel = () => (grabbed = null) ?? lift([0, 0]);
  node.onkeydown = (event) => {
    if (STEPS[event.key]) lift(by.map((value, axis) => value + STEPS[event.key][axis]));
    else if (event.key === "Enter" || event.key === " ") drop();
    else if (event.key === "Escape") node.onpointercancel();
    else if (["Delete", "Backspace"].includes(event.key)) make({ kind: "remove", thing: thing.name });
    else return;
    event.preventDefault();
  };
  return node;
}

function choose(name) {
  chosen = name;
  byId("map-problem").textContent = "";
  showTools();
}

function showTools() {
  const thing = form().things.find(({ name }) => name === chosen);
  for (const node of byId("map").querySelectorAll(".thing")) node.classList.toggle("chosen", node.id === thingId(chosen));
  show(
    byId("thing-tools"),
    form().can_add.map((added) => button(`Add a ${added}`, () => make({ kind: "add", thing: added }), { id: `add-${added}` })),
    thing?.can_go && button(`Remove ${thing.name}`, () => make({ kind: "remove", thing: thing.name })),
    thing?.can_turn && button("Swap its halves", () => make({ kind: "turn" }), { id: "swap" }),
  );
}

function layOut() {
  const name = html("input", { id: "copy-name", type: "text", size: 12, required: true, placeholder: "a new name", "aria-label": "Name of the copy" });
  const copy = async (event) => {
    event.preventDefault();
    if (await make({ kind: "copy", name: name.value })) name.value = "";
  };
  const toggle = () => (showsLosses = !showsLosses) + showLosses();
  show(
    byId("map"),
    html("div", { class: "map" }),
    html("div", { id: "map-tools", class: "row" },
      html("div", { id: "thing-tools", class: "row" }),
      html("form", { class: "row", onsubmit: copy }, name, html("button", {}, "Copy this map")),
      html("label", {}, html("input", { id: "shows-losses", type: "checkbox", checked: showsLosses, onchange: toggle }), " Where herds die")),
    html("p", { class: "hint" }, "Drag anything on the map, or reach it with Tab, move it with the arrow keys and press Enter. ",
      "Red areas are where herds die, as a share of all games."),
  );
}

function showLosses() {
  if (!byId("losses")) return;
  const { unit } = form();
  const losses = showsLosses && !figuresAreStale() ? (rowOnShow()?.losses ?? []) : [];
  const isTaken = (x, y) => form().things.some(({ box: [left, top, width, height] }) =>
    width * height < 4 && x >= left && x < left + width && y >= top && y < top + height);
  const most = Math.max(...losses.map(([, , share]) => share));
  show(byId("losses"), losses.map(([x, y, share]) =>
    svg("g", { transform: `translate(${x * unit} ${y * unit})` },
      svg("rect", { width: unit, height: unit, "fill-opacity": (0.62 * share) / most }),
      share >= LEAST_LABELLED && svg("text", { x: unit / 2, y: isTaken(x, y) ? unit - 2 : unit / 2 + 4 }, `${(100 * share).toFixed(1)}%`))));
}

on(["study"], () => {
  if (!form()) return show(byId("map"));
  const { unit, things } = form();
  const [width, height] = [0, 1].map((axis) => Math.max(...things.map(({ box }) => box[axis] + box[axis + 2])) + 2 * MARGIN);
  const viewBox = [-MARGIN, -MARGIN, width, height].map((areas) => areas * unit).join(" ");
  const dots = svg("pattern", { id: "dots", width: unit, height: unit, patternUnits: "userSpaceOnUse", x: -unit / 2, y: -unit / 2 },
    svg("circle", { cx: unit / 2, cy: unit / 2, r: 1.5 }));
  const table = svg("rect", { x: -20 * unit, y: -20 * unit, width: 50 * unit, height: 50 * unit, fill: "url(#dots)" });
  const [pieces, boards] = [true, false].map((isSmall) => things.filter(({ box }) => (box[2] * box[3] === 1) === isSmall).map(movable));
  if (!byId("map-tools")) layOut();
  show(
    byId("map").firstChild,
    svg("svg", { id: "map-picture", viewBox, role: "group", "aria-label": "The map" },
      dots, table, boards, svg("g", { id: "losses" }), pieces, svg("use", { id: "lifted" })),
    problemLine("map-problem"),
  );
  showTools();
});

on(["study", "figures"], showLosses);
