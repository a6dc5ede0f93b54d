// Choosing a move, a step at a time: from buttons, or by a click on the picture. The game says what the steps are.

import { button, html, pointIn, show, svg } from "./dom.js";

const FEW = 12; // more choices than this are put in a list, and so are long ones
const SHORT = 24; // letters

const distinct = (values) => [...new Set(values)];
const placeOf = (step) => JSON.stringify(step.boxes);
const frames = (boxes, kind) => boxes.map(([x, y, width, height]) => svg("rect", { class: kind, x, y, width, height, rx: 4 }));
const covers = (step, { x, y }) => step.boxes.some((box) => x >= box[0] && x < box[0] + box[2] && y >= box[1] && y < box[1] + box[3]);
const areButtons = (steps) => steps.some((step) => step.picture) || (steps.length <= FEW && steps.every((step) => step.words.length <= SHORT));

function distance(step, { x, y }) {
  const middle = (axis) => step.boxes.reduce((sum, box) => sum + box[axis] + box[axis + 2] / 2, 0) / step.boxes.length;
  return Math.hypot(middle(0) - x, middle(1) - y);
}

// An option is a move with the steps that are `left`. Its own words come last, in case two moves have the same steps.
const optionOf = (offer, steps) =>
  ({ offer, left: [...offer.steps.map((at) => steps[at]), { words: offer.words, question: "", boxes: [], implied: true }] });

const narrowed = (options, chosen) => options
  .filter(({ left }) => left.some((step) => chosen.includes(step)))
  .map(({ offer, left }) => ({ offer, left: left.filter((_, at) => at !== left.findIndex((step) => chosen.includes(step))) }));

const nextSteps = (options) => distinct(options.map(({ left }) => left[0]));

// Those that a click on the picture can choose.
const targetsOf = (options) =>
  distinct(options.map(({ left }) => left.find((step) => step.boxes.length || !step.implied))).filter((step) => step?.boxes.length);

// A step with no rival is taken unasked, unless it is a place, or the last real choice before the move is made.
function goesWithoutSaying(options) {
  const [step, rival] = nextSteps(options);
  return step && !rival && (step.implied || (!step.boxes.length && options.every(({ left }) => left.slice(1).some((later) => !later.implied))));
}

function settled(options) {
  while (goesWithoutSaying(options)) options = narrowed(options, nextSteps(options));
  return options;
}

// Fill `controls`, mark `picture`, and call `play` with the move that is chosen.
export function chooseMove({ offers, steps, hint }, controls, picture, play) {
  const [targets, preview] = [svg("g", { class: "targets" }), svg("g", { class: "preview" })];
  const caption = html("p", { class: "hint caption" });
  const hinted = offers.find((offer) => offer.move === hint);
  const isHinted = (step) => hinted?.steps.includes(steps.indexOf(step));
  const trail = []; // each choice so far, with the options that it was made from
  let options = offers.map((offer) => optionOf(offer, steps));

  function look(from, chosen = []) {
    const left = narrowed(from, chosen);
    const offer = chosen.length ? left.length === 1 && left[0].offer : hinted;
    const boxes = [...trail.flatMap((made) => made.chosen), ...(chosen.length || !hinted ? chosen : steps.filter(isHinted))].flatMap((step) => step.boxes);
    const [drawing, another] = distinct(chosen.length ? left.map((option) => option.offer.preview) : [hinted?.preview]);
    show(preview, another === undefined && drawing && svg("g", { drawing }), frames(boxes, "frame"));
    const marked = targets.hasChildNodes() ? "You can also click what is marked on the table." : "";
    caption.textContent = !chosen.length ? marked : offer ? `${offer.words}.` : `${chosen[0].words}…`;
  }

  function choose(depth, from, chosen) {
    const left = narrowed(from, chosen);
    const [{ offer, left: unsettled }] = settled(left);
    if (!unsettled.length) return play(offer.move);
    trail.splice(depth, Infinity, { from, chosen });
    ask(left);
    (controls.querySelector(".asked .hinted") ?? controls.querySelector(".asked button")).focus({ preventScroll: true });
  }

  function goBack(depth) {
    ask(trail.splice(depth)[0].from);
    controls.querySelector(".asked button").focus({ preventScroll: true });
  }

  function stepButton(step, depth, from, attributes) {
    const lookAtIt = () => look(from, [step]);
    return button(step.picture ? "" : step.words, () => choose(depth, from, [step]), {
      class: isHinted(step) && "hinted", onfocus: lookAtIt, onpointerenter: lookAtIt, onpointerleave: () => look(options),
      ...(step.picture && { drawing: step.picture }), ...attributes,
    });
  }

  // The rivals stay on show if they are few, so that one click changes the choice.
  function madeChoice({ from, chosen }, depth) {
    const rivals = nextSteps(from);
    if (!rivals.includes(chosen[0]) || !areButtons(rivals)) {
      return html("div", { class: "picks" }, button(`${chosen[0].words} ✕`, () => goBack(depth), { "aria-pressed": "true", title: "Choose again" }));
    }
    return html("div", { class: "picks" }, rivals.map((step) => stepButton(step, depth, from, { "aria-pressed": String(chosen.includes(step)) })));
  }

  function ask(from) {
    options = settled(from);
    const asked = nextSteps(options);
    const buttons = asked.map((step) => stepButton(step, trail.length, options, { onkeydown: stepThrough }));
    const [question, another] = distinct(asked.map((step) => step.question).filter(Boolean));
    show(
      controls,
      trail.map(madeChoice),
      html("p", { class: "question" }, (!another && question) || "What do you do?"),
      html("div", { class: `asked ${areButtons(asked) ? "picks" : "moves"}`, role: "group", "aria-label": "Choices" }, buttons),
      caption,
    );
    const boxes = distinct(targetsOf(options).flatMap((step) => step.boxes.map((box) => JSON.stringify(box))));
    show(targets, frames(boxes.map((box) => JSON.parse(box)), "target"));
    look(options);
  }

  function under(event) {
    const point = pointIn(picture, event);
    const found = targetsOf(options).filter((step) => covers(step, point)).sort((one, other) => distance(one, point) - distance(other, point));
    return found.filter((step) => placeOf(step) === placeOf(found[0]));
  }

  picture.append(targets, preview);
  picture.onpointermove = (event) => {
    picture.classList.toggle("over-move", under(event).length > 0);
    look(options, under(event));
  };
  picture.onpointerleave = () => look(options);
  picture.onclick = (event) => {
    if (under(event).length) choose(trail.length, options, under(event));
    else if (trail.length) goBack(trail.length - 1);
  };
  controls.addEventListener("keydown", (event) => event.key === "Escape" && trail.length > 0 && goBack(trail.length - 1));
  ask(options);
}

function stepThrough(event) {
  const next = { ArrowDown: event.target.nextSibling, ArrowUp: event.target.previousSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
}
