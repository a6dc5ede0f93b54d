// The frame of the page: its tabs, undo and save, and the trouble that concerns the whole study.

import "./cards.js";
import "./figures.js";
import "./map.js";
import "./rules.js";
import "./settings.js";
import "./suggest.js";
import { button, byId, html, show, tabs } from "./dom.js";
import { openTable } from "./play.js";
import { act, on, poll, state } from "./server.js";

const USUAL_COMPILE_SECONDS = 40;
const PANELS = { map: "Map", cards: "Cards", rules: "Rules", settings: "Settings", suggest: "Suggest" };

const fromBar = (action, values = {}) => act(`study/${action}`, values, "bar-problem");
let shape;

function showTabs({ forms, game }) {
  const panels = Object.entries(PANELS).filter(([id]) => id in forms || id === "settings" || id === "suggest");
  if (shape === (shape = JSON.stringify([panels, game]))) return;
  tabs(byId("panels"), Object.fromEntries(panels));
  const halves = game.has_decisions ? { edit: "Edit", play: "Play" } : { edit: "Edit" };
  tabs(byId("halves"), halves, (id) => id === "play" && openTable());
}

function showTrouble({ problem, clashes, has_edits }) {
  const settle = (keep_mine) => () => fromBar("settle_clashes", { keep_mine });
  show(
    byId("trouble"),
    problem &&
      html("div", { class: "problem" }, problem, "\nThe page shows the last version that could be read. ",
        has_edits && button("Discard my edits", () => fromBar("discard"))),
    clashes.length > 0 &&
      html("div", { class: "notice row" },
        `The files have changed in something that you edited here too: ${clashes.join(", ")}.`,
        button("Keep my edits", settle(true)), button("Use the files' version", settle(false))),
  );
}

on(["study"], () => {
  const { study } = state;
  document.title = `${study.is_saved ? "" : "• "}${study.file} – ${study.game.title} workbench`;
  byId("game").textContent = study.game.title;
  byId("file").textContent = study.file;
  byId("undo").disabled = !study.can_undo;
  byId("redo").disabled = !study.can_redo;
  byId("save").disabled = study.is_saved;
  byId("save").textContent = study.is_saved ? "Saved" : "Save";
  byId("bar-problem").textContent = "";
  byId("key").hidden = !study.key.length;
  byId("key").lastChild.innerHTML = study.key.join("");
  showTabs(study);
  showTrouble(study);
});

on(["compiling"], () => {
  const box = byId("compiling");
  box.hidden = !state.compiling;
  if (box.hidden) return;
  const { steps, seconds } = state.compiling;
  box.querySelector("span").textContent =
    `Compiling: step ${steps}, ${seconds} s so far. It can take a minute, and the package's own code is compiled only once.`;
  box.querySelector("progress").value = 1 - Math.exp(-seconds / USUAL_COMPILE_SECONDS);
});

byId("undo").onclick = () => fromBar("go", { steps: -1 });
byId("redo").onclick = () => fromBar("go", { steps: 1 });
byId("save").onclick = () => fromBar("save");

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["s", "y", "z"].includes(key)) return;
  const field = event.target.closest("input[type=text], input[type=number]");
  if (key !== "s" && (byId("edit").hidden || (field && field.value !== field.defaultValue))) return;
  event.preventDefault();
  if (key !== "s") return fromBar("go", { steps: key === "y" || event.shiftKey ? 1 : -1 });
  field?.blur(); // so that what was typed is sent first
  fromBar("save");
});

poll();
