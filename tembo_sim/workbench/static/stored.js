// Stored games: find one, step through it, and play on from any position.

import { button, byId, html, labelled, select, show } from "./dom.js";
import { peopleAt, reviewer, seatsForm } from "./seats.js";
import { ask } from "./server.js";

const request = (action, values) => ask(`play/${action}`, values, "play-problem");

async function showGame(game, begin) {
  let position = await request("stored_position", { ...game, moves: 0 });
  if (position.problem) return show(byId("stored-game"));
  const [panels, words, count] = [html("div", { class: "panels" }), html("p", { class: "sentence", "aria-live": "polite" }), html("output")];
  const slider = html("input", { id: "position", type: "range", min: 0, max: position.length, value: 0, "aria-label": "Move" });
  const playOn = () => begin("start_from", { ...game, moves: Number(slider.value), people: peopleAt(position.seats) });
  const draw = () => {
    panels.innerHTML = position.panels.join("");
    words.textContent = position.words;
    count.textContent = `${position.moves} of ${position.length}`;
  };
  let isFetching = false;
  slider.oninput = async () => {
    if (isFetching) return;
    isFetching = true;
    while (position.moves !== Number(slider.value)) {
      const next = await request("stored_position", { ...game, moves: Number(slider.value) });
      if (next.problem) break;
      position = next;
      draw();
    }
    isFetching = false;
  };
  const step = (by) => () => slider.stepUp(by) ?? slider.oninput();
  show(byId("stored-game"),
    html("div", { class: "row stepper" },
      button("←", step(-1), { "aria-label": "Previous move" }), button("→", step(1), { "aria-label": "Next move" }), slider, count),
    html("div", { class: "game" }, panels,
      html("div", { class: "stack turn" }, words, seatsForm("stored-seat", position.seats),
        button("Play from here", playOn, { id: "play-from-here", class: "primary" }), reviewer(game))));
  draw();
}

async function showList(source, where, begin) {
  const { games, found } = await request("stored_games", { source, where: where.split(/\s*,\s*/).filter(Boolean) });
  show(byId("stored-game"));
  if (!games?.length) return show(byId("stored-list"), games && "No game is like that.");
  const open = (at) => showGame({ source, key: games[at].key }, begin);
  show(byId("stored-list"),
    labelled("Game", select(games.map(({ title }, at) => [at, title]), 0, open, { id: "stored-games" })),
    found > games.length && html("span", { class: "hint" }, `${games.length} of ${found.toLocaleString("en")}`));
  open(0);
}

export async function showStored(begin) {
  const { sources = [] } = await ask("play/sources", {});
  if (!sources.length) {
    return show(byId("stored"), html("p", { class: "hint" }, "None yet. Finish a game here, or run the experiment."));
  }
  const where = html("input", { id: "where", type: "text", placeholder: "outcome=caught, turns<20", size: 24 });
  const filter = labelled("Only", where);
  const list = () => {
    const { source, is_folder } = sources[byId("sources").value];
    filter.hidden = !is_folder;
    showList(source, is_folder ? where.value : "", begin);
  };
  where.onchange = list;
  show(byId("stored"),
    html("div", { class: "row" },
      labelled("From", select(sources.map(({ name }, at) => [at, name]), 0, list, { id: "sources" })),
      filter, html("div", { id: "stored-list", class: "row" })),
    html("div", { id: "stored-game" }));
  list();
}
