// Painting cards. The form has `cards`, each with its `id`, `deck`, `face`, `footprint`, `symbol` and `picture`; the
// `brushes` for a face; and the names of the `decks` and `symbols`.

import { button, byId, html, labelled, problemLine, select, show } from "./dom.js";
import { act, on, state } from "./server.js";

const SIDE = 3;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SIDE, ArrowDown: SIDE };

let chosen = null; // the id of a card
let brush = "w";
let painted = null; // the card as it is on the easel
let strokes = 0; // that are on their way to the server
const unfinished = new Map(); // by id, those that are half-way to legal: a tree takes two strokes

const form = () => state.study.forms.cards;
const chosenCard = () => form().cards.find(({ id }) => id === chosen) ?? form().cards[0];
const marksOf = (drawing) => Array.from({ length: SIDE * SIDE }, (_, at) => drawing.split("/")[Math.floor(at / SIDE)]?.[at % SIDE] ?? ".");
const drawingOf = (marks) => marks.join("").match(/.../g).join("/");

function takeUp(card) {
  const symbols = card.symbol === "none" ? [] : card.symbol.split(", ");
  painted = unfinished.get(card.id) ?? { ...card, face: marksOf(card.face), footprint: marksOf(card.footprint), symbols };
  chosen = card.id;
}

async function paint(change) {
  const card = Object.assign(painted, change);
  showEasel();
  const { id, deck, face, footprint, symbols } = painted;
  const gesture = { panel: "cards", id, deck, face: drawingOf(face), footprint: drawingOf(footprint), symbol: symbols.join(", ") || "none" };
  strokes += 1;
  card.problem = (await act("study/make", { gesture })).problem;
  card.problem ? unfinished.set(id, card) : unfinished.delete(id);
  strokes -= 1;
  showEasel();
}

function grid(field, markAt, look) {
  const cells = painted[field].map((mark, at) => {
    const onkeydown = (event) => STEPS[event.key] && (event.preventDefault() ?? byId(`${field}-${at + STEPS[event.key]}`)?.focus());
    const { name, ...rest } = look(mark);
    const label = `${field}, row ${Math.floor(at / SIDE) + 1}, column ${(at % SIDE) + 1}: ${name}`;
    const stroke = () => paint({ [field]: painted[field].with(at, markAt(mark)) });
    return button("", stroke, { id: `${field}-${at}`, "aria-label": label, onkeydown, ...rest });
  });
  return html("div", { class: `grid ${field}` }, cells);
}

function showEasel() {
  const { brushes, decks, symbols } = form();
  const brushOf = (mark) => brushes.find((each) => each.mark === mark);
  const pick = (mark) => () => (brush = mark) && showEasel();
  const toggle = (symbol) => () =>
    paint({ symbols: symbols.filter((each) => painted.symbols.includes(each) !== (each === symbol)) });
  show(
    byId("easel"),
    html("div", {}, html("h3", {}, `Card ${painted.id}`),
      grid("face", () => brush, (mark) => ({ name: brushOf(mark).name, drawing: brushOf(mark).picture }))),
    html("div", {}, html("h3", {}, "Brush"),
      html("div", { class: "brushes" }, brushes.map(({ mark, name, picture }, at) =>
        button([html("span", { drawing: picture, "aria-hidden": "true" }), name], pick(mark), { id: `brush-${at}`, "aria-pressed": String(mark === brush) })))),
    html("div", {}, html("h3", {}, "Footprint"),
      grid("footprint", (mark) => (mark === "#" ? "." : "#"), (mark) => ({ name: mark === "#" ? "an elephant" : "a gap", class: mark === "#" && "on" }))),
    html("div", { class: "stack" },
      labelled("Deck", select(decks, painted.deck, (deck) => paint({ deck }), { id: "deck" })),
      symbols.map((symbol, at) => html("label", {},
        html("input", { id: `symbol-${at}`, type: "checkbox", checked: painted.symbols.includes(symbol), onchange: toggle(symbol) }), ` ${symbol}`))),
    problemLine("card-problem"),
  );
  const putBack = button("Put it back", () => {
    unfinished.delete(chosen);
    takeUp(chosenCard());
    showEasel();
  });
  show(byId("card-problem"), painted.problem && [`Not in play yet. ${painted.problem} `, putBack]);
}

function showCards() {
  const cardButton = (card) =>
    button("", () => takeUp(card) ?? showCards(), { id: `card-${card.id}`, drawing: card.picture, "aria-pressed": String(card.id === chosen) });
  const decks = form().decks.map((deck) => [deck, form().cards.filter((card) => card.deck === deck)]);
  show(
    byId("cards"),
    byId("easel") ?? html("div", { id: "easel", class: "easel" }),
    decks.map(([deck, cards]) => cards.length > 0 &&
      [html("h3", { class: "hint" }, /^[IVX]+$/.test(deck) ? `Deck ${deck}` : `The ${deck} cards`), html("div", { class: "deck" }, cards.map(cardButton))]),
  );
  showEasel();
}

on(["study"], () => {
  if (!form()) return show(byId("cards"));
  if (!strokes) takeUp(chosenCard());
  showCards();
});
