// Painting cards. The form has `cards`, each with its `id`, `deck`, `face`, `footprint`, `symbol` and `picture`; the
// `brushes` for a face; and the names of the `decks` and `symbols`.

import { leaveOut, leftOut } from "./alerts.js";
import { button, byId, html, labelled, problemLine, select, show } from "./dom.js";
import { act, on, state } from "./server.js";

const SIDE = 3;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -SIDE, ArrowDown: SIDE };

let chosen = null; // the id of a card
let brush = "w";

// The strokes that are not in play yet, by variant and card: a tree takes two. They are laid over the card as it is now,
// so they write back nothing that has been changed in a file meanwhile. The browser keeps them for a reload.
const STORE = `strokes ${location.pathname}`;
const unfinished = new Map(JSON.parse(localStorage.getItem(STORE)));
const NO_STROKES = { face: {}, footprint: {}, symbols: {} };

const form = () => state.study.forms.cards;
const chosenCard = () => form().cards.find(({ id }) => id === chosen) ?? form().cards[0];
const marksOf = (drawing) => Array.from({ length: SIDE * SIDE }, (_, at) => drawing.split("/")[Math.floor(at / SIDE)]?.[at % SIDE] ?? ".");
const drawingOf = (marks) => marks.join("").match(/.../g).join("/");

const keyOf = (id) => `card ${id}${state.study.variant && ` in variant ${state.study.variant}`}`;

function withStrokes(card, strokes = unfinished.get(keyOf(card.id)) ?? NO_STROKES) {
  const over = (field) => marksOf(card[field]).map((mark, at) => strokes[field][at] ?? mark);
  const own = card.symbol === "none" ? [] : card.symbol.split(", ");
  const symbols = [...new Set([...own, ...form().symbols])].filter((symbol) => strokes.symbols[symbol] ?? own.includes(symbol));
  return { id: card.id, deck: strokes.deck ?? card.deck, face: over("face"), footprint: over("footprint"), symbols, problem: strokes.problem };
}

function gesture(id, strokes) {
  const { face, footprint, symbols } = withStrokes(form().cards.find((card) => card.id === id) ?? chosenCard(), strokes);
  const ifPainted = (field, value) => (Object.keys(strokes[field]).length ? value : undefined);
  return {
    panel: "cards", id, deck: strokes.deck, face: ifPainted("face", drawingOf(face)),
    footprint: ifPainted("footprint", drawingOf(footprint)), symbol: ifPainted("symbols", symbols.join(", ") || "none"),
  };
}

function setStrokes(key, strokes) {
  strokes ? unfinished.set(key, strokes) : unfinished.delete(key);
  localStorage.setItem(STORE, JSON.stringify([...unfinished].filter(([, { problem }]) => problem)));
  leaveOut(key, strokes && { name: key, why: strokes.problem, putBack: () => setStrokes(key, null) });
  if (form()) showEasel();
}

// `stroke` is a deck, or what some places of a face, a footprint or the symbols now hold.
async function paint(field, stroke) {
  const { id } = chosenCard();
  const earlier = unfinished.get(keyOf(id)) ?? NO_STROKES;
  const [key, strokes] = [keyOf(id), { ...earlier, [field]: field === "deck" ? stroke : { ...earlier[field], ...stroke } }];
  setStrokes(key, strokes);
  const { problem } = await act("study/make", () => ({ gesture: gesture(id, strokes) }));
  if (unfinished.get(key) === strokes) setStrokes(key, problem && { ...strokes, problem });
}

function grid(painted, field, markAt, look) {
  const cells = painted[field].map((mark, at) => {
    const onkeydown = (event) => STEPS[event.key] && (event.preventDefault() ?? byId(`${field}-${at + STEPS[event.key]}`)?.focus());
    const { name, ...rest } = look(mark);
    const label = `${field}, row ${Math.floor(at / SIDE) + 1}, column ${(at % SIDE) + 1}: ${name}`;
    const stroke = () => paint(field, { [at]: markAt(mark) });
    return button("", stroke, { id: `${field}-${at}`, "aria-label": label, onkeydown, ...rest });
  });
  return html("div", { class: `grid ${field}` }, cells);
}

function showEasel() {
  const { brushes, decks, symbols } = form();
  const painted = withStrokes(chosenCard());
  const brushOf = (mark) => brushes.find((each) => each.mark === mark) ?? brushes[0];
  const pick = (mark) => () => (brush = mark) && showEasel();
  const toggle = (symbol) => () => paint("symbols", { [symbol]: !painted.symbols.includes(symbol) });
  show(
    byId("easel"),
    html("div", {}, html("h3", {}, `Card ${painted.id}`),
      grid(painted, "face", () => brush, (mark) => ({ name: brushOf(mark).name, drawing: brushOf(mark).picture }))),
    html("div", {}, html("h3", {}, "Brush"),
      html("div", { class: "brushes" }, brushes.map(({ mark, name, picture }, at) =>
        button([html("span", { drawing: picture, "aria-hidden": "true" }), name], pick(mark), { id: `brush-${at}`, "aria-pressed": String(mark === brush) })))),
    html("div", {}, html("h3", {}, "Footprint"),
      grid(painted, "footprint", (mark) => (mark === "#" ? "." : "#"), (mark) => ({ name: mark === "#" ? "an elephant" : "a gap", class: mark === "#" && "on" }))),
    html("div", { class: "stack" },
      labelled("Deck", select(decks, painted.deck, (deck) => paint("deck", deck), { id: "deck" })),
      symbols.map((symbol, at) => html("label", {},
        html("input", { id: `symbol-${at}`, type: "checkbox", checked: painted.symbols.includes(symbol), onchange: toggle(symbol) }), ` ${symbol}`))),
    problemLine("card-problem"),
  );
  show(byId("card-problem"), painted.problem && `Not in play yet. ${painted.problem}`);
}

function choose(id) {
  chosen = id;
  showCards();
}

function showCards() {
  const cardButton = (card) =>
    button("", () => choose(card.id), { id: `card-${card.id}`, drawing: card.picture, "aria-pressed": String(card === chosenCard()) });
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
  showCards();
  for (const [key, strokes] of unfinished) if (!leftOut.has(key)) setStrokes(key, strokes);
});
