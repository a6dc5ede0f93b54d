// Playing by hand: the table, and the start of a new game.

import { chooseMove } from "./choosing.js";
import { button, byId, hasChanged, html, labelled, show, tabs } from "./dom.js";
import { peopleAt, reviewer, seatsForm } from "./seats.js";
import { act, ask, on, state } from "./server.js";
import { showStored } from "./stored.js";

const wishes = new Map(); // who plays each seat of a new game
let goTo;
let gameOnShow;
let seatAtScreen = null; // whose secrets may be shown, where people keep some from one another

const isUnderWay = () => state.play.game && !state.play.game.ending;

// Begin a game, unless that would abandon one which the players want to keep.
async function begin(action, values) {
  if (isUnderWay() && state.play.game.can_take_back && !confirm("Abandon the game that is under way?")) return;
  seatAtScreen = null;
  if (!(await act(`play/${action}`, values, "play-problem")).problem) goTo("table");
  byId("play-problem").textContent ||= state.play.problem ?? "";
}

export async function openTable() {
  const onchange = (id) => (id === "stored" && showStored(begin)) || (id === "new" && showNewGame());
  goTo = tabs(byId("places"), { table: "At the table", new: "New game", stored: "Stored games" }, onchange);
  await ask("play/resume", {}, state.play.problem ? null : "play-problem");
  byId("play-problem").textContent ||= state.play.problem ?? "";
  if (!state.play.game && !byId("table").hidden) goTo("new");
}

function showNewGame() {
  const deal = html("input", { id: "deal", type: "number", min: 0, placeholder: "any" });
  const onsubmit = (event) =>
    event.preventDefault() ?? begin("start", { people: peopleAt(state.study.seats, wishes), deal: deal.value ? Number(deal.value) : null });
  show(byId("new"), html("form", { class: "builder stack", onsubmit },
    html("p", {}, "The game is played as it stands under Edit, unsaved changes included."),
    state.study.has_pinned_start && html("p", {}, "It starts from the deal or position that the experiment pins."),
    seatsForm("new-seat", state.study.seats, wishes),
    html("div", { class: "row" }, html("button", { id: "start", class: "primary" }, "Deal"), labelled("Deal number", deal))));
}

async function atTable(action, values = {}) {
  const table = byId("table");
  if (table.ariaBusy === "true") return; // the second click of a double one was meant for the same position
  const hadFocus = table.contains(document.activeElement);
  table.ariaBusy = "true";
  await act(`play/${action}`, values, "play-problem");
  table.ariaBusy = "false";
  byId("play-problem").textContent ||= state.play.problem;
  if (hadFocus && !table.contains(document.activeElement)) table.querySelector("button:enabled")?.focus({ preventScroll: true });
  if (action === "hint") table.querySelector(".hinted")?.focus();
}

function log({ opening, log: moves, since }) {
  const entries = moves.map((words, at) => html("li", { value: at + 1, class: at >= since && "latest" }, words)).reverse();
  return html("ol", { class: "log", tabindex: 0, "aria-label": "Moves so far, the latest first" }, entries, opening && html("li", { value: 0 }, opening));
}

function showHandover({ seat, seats }) {
  const who = seats[seat].name || `seat ${seat}`;
  const takeOver = () => {
    seatAtScreen = seat;
    showTable();
    byId("table").querySelector("button:enabled")?.focus({ preventScroll: true });
  };
  show(byId("table"), html("div", { class: "builder stack" },
    html("h3", { "aria-live": "polite" }, `Pass the screen to ${who}`),
    html("div", { class: "row" }, button(`Show what ${who} sees`, takeOver, { id: "take-over", class: "primary" }))));
}

function showTable() {
  const { game, records } = state.play;
  if (!game) return show(byId("table"), html("p", { class: "hint" }, "No game is under way."));
  if (game.is_private && !game.ending && game.seat !== seatAtScreen) {
    seatAtScreen = null;
    return showHandover(game);
  }
  const panels = html("div", { class: "panels", drawing: game.panels.join("") });
  const controls = html("div", { id: "choice", class: "stack" });
  const name = game.seats[game.seat].name;
  const hint = game.offers.find((offer) => offer.move === game.hint);
  show(byId("table"), html("div", { class: "game" },
    panels,
    html("div", { class: "stack turn" },
      html("p", { id: "about", class: "hint" }, game.about),
      html("h3", { "aria-live": "polite" }, game.ending ?? `Seat ${game.seat}${name && ` (${name})`} to move`),
      game.ending ? [game.is_recorded && html("p", { class: "hint" }, `The game was added to ${records}.`), reviewer({})] : controls,
      hint && html("p", { id: "hint-words", class: "notice" }, `Hint: ${hint.words}.`),
      html("div", { class: "row" },
        game.ending ? button("New game", () => goTo("new")) : button("Hint", () => atTable("hint"), { id: "hint", disabled: Boolean(hint) }),
        button("Take back", () => atTable("take_back"), { id: "take-back", disabled: !game.can_take_back }))),
    log(game)));
  if (!game.ending) chooseMove(game, controls, panels.querySelector("svg"), (move) => atTable("move", { move }));
}

// A game that is as it was is not drawn again, which would undo a move that is half chosen.
on(["play"], () => gameOnShow === (gameOnShow = JSON.stringify(state.play.game ?? null)) || showTable());
on(["study"], () => hasChanged("new game", [state.study.seats, state.study.table]) && !byId("new").hidden && showNewGame());
