// Stored games: find one, step through it, and play on from any position.

import { button, byId, html, labelled, select, show } from "./dom.js";
import { peopleAt, reviewer, seatsForm } from "./seats.js";
import { ask } from "./server.js";

const request = (action, values) => ask(`play/${action}`, values, "play-problem");

// The place in the lists survives a visit to another tab, and a reload.
const kept = () => JSON.parse(sessionStorage.getItem("stored-place") ?? "{}");
const keep = (more) => sessionStorage.setItem("stored-place", JSON.stringify({ ...kept(), ...more }));

async function showGame(game, begin) {
  const name = JSON.stringify(game);
  let position = await request("stored_position", { ...game, moves: kept().game === name ? kept().moves : 0 });
  if (position.problem) return show(byId("stored-game"));
  const [panels, words, count] = [html("div", { class: "panels" }), html("p", { class: "sentence", "aria-live": "polite" }), html("output")];
  const slider = html("input", { id: "position", type: "range", min: 0, max: position.length, value: position.moves, "aria-label": "Move" });
  const [seats, wishes] = [html("div"), new Map()];
  const playOn = () => begin("start_from", { ...game, moves: position.moves, people: peopleAt(position.seats, wishes, position.seat) });
  const playButton = button("Play from here", playOn, { id: "play-from-here", class: "primary" });
  const draw = () => {
    panels.innerHTML = position.panels.join("");
    words.textContent = position.words;
    count.textContent = `${position.moves} of ${position.length}`;
    playButton.disabled = position.seat === null;
    show(seats, seatsForm("stored-seat", position.seats, wishes, position.seat));
    keep({ game: name, moves: position.moves });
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
      html("div", { class: "stack turn" }, words, seats, playButton, reviewer(game))));
  draw();
}

async function showList(source, where, begin) {
  const { games, found } = await request("stored_games", { source, where: where.split(/\s*,\s*/).filter(Boolean) });
  show(byId("stored-game"));
  if (!games?.length) return show(byId("stored-list"), games && "No game is like that.");
  const open = (at) => showGame({ source, key: games[at].key }, begin);
  const place = Math.max(0, games.findIndex(({ key }) => JSON.stringify({ source, key }) === kept().game));
  show(byId("stored-list"),
    labelled("Game", select(games.map(({ title }, at) => [at, title]), place, open, { id: "stored-games" })),
    found > games.length && html("span", { class: "hint" }, `${games.length} of ${found.toLocaleString("en")}`));
  open(place);
}

export async function showStored(begin) {
  const { sources = [] } = await ask("play/sources", {});
  if (!sources.length) {
    return show(byId("stored"), html("p", { class: "hint" }, "None yet. Finish a game here, or run the experiment."));
  }
  const where = html("input", { id: "where", type: "text", placeholder: "outcome=caught, turns<20", size: 24, value: kept().where });
  const filter = labelled("Only", where);
  const list = () => {
    const { source, is_folder } = sources[byId("sources").value];
    keep({ source, where: where.value });
    filter.hidden = !is_folder;
    showList(source, is_folder ? where.value : "", begin);
  };
  where.onchange = list;
  show(byId("stored"),
    html("div", { class: "row" },
      labelled("From", select(sources.map(({ name }, at) => [at, name]), sources.findIndex(({ source }) => source === kept().source), list, { id: "sources" })),
      filter, html("div", { id: "stored-list", class: "row" })),
    html("div", { id: "stored-game" }));
  list();
}
