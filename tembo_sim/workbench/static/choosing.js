// Choosing a move: first its pick, such as a card; then the way to use it; then its place, on the picture or from a list.

import { button, html, pointIn, show, svg } from "./dom.js";

const FEW = 12; // so many moves are simply listed, unless there are pictures to pick from

const distinct = (values) => [...new Set(values)];
const placeOf = (offer) => JSON.stringify(offer.boxes);
const frames = (boxes, kind) => boxes.map(([x, y, width, height]) => svg("rect", { class: kind, x, y, width, height, rx: 3 }));
const covers = (offer, { x, y }) => offer.boxes.some((box) => x >= box[0] && x < box[0] + box[2] && y >= box[1] && y < box[1] + box[3]);

function distance(offer, { x, y }) {
  const middle = (axis) => offer.boxes.reduce((sum, box) => sum + box[axis] + box[axis + 2] / 2, 0) / offer.boxes.length;
  return Math.hypot(middle(0) - x, middle(1) - y);
}

// Fill `controls`, mark `picture`, and call `play` with the move that is chosen.
export function chooseMove({ offers, pictures, hint }, controls, picture, play) {
  if (offers.length <= FEW && !Object.values(pictures).some(Boolean)) offers = offers.map((offer) => ({ ...offer, pick: "", way: "" }));
  const [targets, preview] = [svg("g", { class: "targets" }), svg("g", { class: "preview" })];
  const hinted = offers.find((offer) => offer.move === hint);
  const picks = distinct(offers.map((offer) => offer.pick));
  let pick = hinted?.pick ?? (picks.length === 1 ? picks[0] : null);
  let way = hinted?.way;
  let place = null; // once a click has found several moves there

  const ways = () => distinct(offers.filter((offer) => offer.pick === pick).map((offer) => offer.way));
  const candidates = () => offers.filter((offer) => offer.pick === pick && offer.way === way);
  const look = (offer = hinted) => show(preview, offer && [svg("g", { drawing: offer.preview }), frames(offer.boxes, "frame")]);

  function under(event) {
    const point = pointIn(picture, event);
    return candidates().filter((offer) => covers(offer, point)).sort((one, other) => distance(one, point) - distance(other, point))[0];
  }

  function choose(newPick, newWay, newPlace = null) {
    [pick, place] = [newPick, newPlace];
    way = ways().includes(newWay) ? newWay : ways()[0];
    const listed = candidates().filter((offer) => place === null || placeOf(offer) === place);
    const pickButton = (name, at) => button(pictures[name] ? "" : name, () => choose(name, way),
      { id: `pick-${at}`, "aria-pressed": String(name === pick), ...(pictures[name] && { drawing: pictures[name] }) });
    const wayButton = (name, at) => button(name, () => choose(pick, name), { id: `way-${at}`, "aria-pressed": String(name === way) });
    const moveButton = (offer) => html("li", {}, button(offer.words, () => play(offer.move),
      { class: offer === hinted && "hinted", onfocus: () => look(offer), onpointerenter: () => look(offer), onkeydown: stepThrough }));
    show(
      controls,
      (picks.length > 1 || pictures[pick]) && html("div", { class: "picks" }, picks.map(pickButton)),
      ways().length > 1 && html("div", { class: "segments" }, ways().map(wayButton)),
      html("p", { class: "hint" }, advice(listed)),
      listed.length > 0 && html("ul", { class: "moves", "aria-label": "Moves" }, listed.map(moveButton)),
    );
    const boxes = distinct(candidates().flatMap((offer) => offer.boxes.map((box) => JSON.stringify(box))));
    show(targets, frames(boxes.map((box) => JSON.parse(box)), "target"));
    look(place === null ? hinted : listed[0]);
  }

  function advice(listed) {
    if (pick === null) return "Pick what to play.";
    if (place !== null) return "There are several ways to play there. Choose one.";
    return listed.some((offer) => offer.boxes.length) ? "Click a marked place, or choose from the list." : "Choose from the list.";
  }

  picture.append(targets, preview);
  picture.onpointermove = (event) => {
    picture.classList.toggle("over-move", Boolean(under(event)));
    if (place === null) look(under(event));
  };
  picture.onclick = (event) => {
    const offer = under(event);
    if (!offer) return choose(pick, way);
    if (candidates().filter((other) => placeOf(other) === placeOf(offer)).length === 1) return play(offer.move);
    choose(pick, way, placeOf(offer));
    controls.querySelector(".moves button").focus();
  };
  choose(pick, way);
}

function stepThrough(event) {
  const item = event.target.parentElement;
  const next = { ArrowDown: item.nextSibling, ArrowUp: item.previousSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.firstChild.focus();
}
