// Asking `design` or `tune` for changes that reach a target, and adopting one.

import { button, byId, hasChanged, html, labelled, problemLine, select, show, withCode } from "./dom.js";
import { act, on, state } from "./server.js";

const KINDS = { edits: "small changes to this map", maps: "a new map", settings: "settings" };
const USUAL_STEPS = "-2..+2";

const asked = { target: "55", kind: null, moves: [] };

function showQuestion() {
  const { game, settings, numbers } = state.study;
  const kinds = Object.entries(KINDS).filter(([kind]) => game.has_maps || kind === "settings");
  const knobs = settings.filter((setting) => setting.is_knob).map(({ name, title }) => [name, title])
    .concat(numbers.map((name) => [name, name]));
  if (!kinds.some(([kind]) => kind === asked.kind)) asked.kind = kinds[0][0];
  asked.moves = asked.moves.filter(([name]) => knobs.some(([knob]) => knob === name));
  const addMove = () => knobs.filter(([name]) => !asked.moves.some(([used]) => used === name)).slice(0, 1)
    .forEach(([name]) => asked.moves.push([name, USUAL_STEPS]));
  if (!asked.moves.length) addMove();

  const moveRow = (move, at) => html("div", { class: "row" },
    select(knobs, move[0], (name) => (move[0] = name), { id: `move-${at}`, "aria-label": "A setting that may change" }),
    html("input", { id: `move-${at}-values`, type: "text", size: 10, value: move[1], "aria-label": "Its values", oninput: (event) => (move[1] = event.target.value) }),
    at ? button("−", () => asked.moves.splice(at, 1) && showQuestion(), { "aria-label": "Remove this setting" })
      : button("+", () => addMove() ?? showQuestion(), { id: "more-moves", "aria-label": "Add a setting" }));
  const onsubmit = (event) => {
    event.preventDefault();
    act("study/suggest", { kind: asked.kind, target: `${asked.target}%`, moves: Object.fromEntries(asked.moves) }, "suggest-problem");
  };
  const target = { id: "target", type: "number", min: 0, max: 100, step: "any", required: true, value: asked.target };
  show(byId("question"), html("form", { class: "builder stack", onsubmit },
    html("div", { class: "row" },
      labelled("Aim for", html("input", { ...target, oninput: (event) => (asked.target = event.target.value) })), "%",
      labelled("with", select(kinds, asked.kind, (kind) => (asked.kind = kind) && showQuestion(), { id: "suggest-kind" })),
      html("button", { id: "ask", class: "primary" }, "Suggest")),
    asked.kind === "settings" && [asked.moves.map(moveRow), html("p", { class: "hint" }, "Give steps with a sign, as in -2..+2, or values, as in 3..6.")],
    problemLine("suggest-problem")));
}

function proposal({ words, figure, misses, picture, action, arguments: values }) {
  return html("li", {},
    picture && html("div", { drawing: picture }),
    html("p", {}, html("b", {}, figure), misses && " misses the target", html("br"), words),
    button("Use this", () => act(`study/${action}`, values, "suggest-problem")));
}

function showAnswer() {
  const { running, games, result, problem } = state.suggestion ?? {};
  if (running && byId("searched")) return show(byId("searched"), games.toLocaleString("en")); // the button stays clickable
  show(
    byId("answer"),
    running && html("p", { class: "row" }, html("progress"), "Searching:", html("span", { id: "searched" }, 0), "games so far.",
      button("Stop", () => act("study/stop_suggesting", {}))),
    problem && html("p", { class: "problem" }, problem),
    state.suggestion && !running && !result && !problem && html("p", { class: "hint" }, "The search was stopped."),
    result && [html("ul", { class: "proposals" }, result.proposals.map(proposal)), html("p", { class: "hint" }, withCode(result.finding))],
  );
}

show(byId("suggest"), html("div", { id: "question" }), html("div", { id: "answer" }));
on(["study"], () => {
  const { game, settings, numbers } = state.study;
  if (hasChanged("question", [game, numbers, settings.filter((setting) => setting.is_knob).map(({ name }) => name)])) showQuestion();
});
on(["suggestion"], showAnswer);
