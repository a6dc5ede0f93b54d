// The frame of the page: its tabs, undo and save, and the trouble that concerns the whole study.

import "./cards.js";
import "./figures.js";
import "./map.js";
import "./rules.js";
import "./settings.js";
import "./suggest.js";
import "./tables.js";
import { leftOut, refuse, showNotices, watchLeftOut } from "./alerts.js";
import { button, byId, hasChanged, html, show, tabs } from "./dom.js";
import { openTable } from "./play.js";
import { act, actOnShown, on, poll, state } from "./server.js";

const USUAL_COMPILE_SECONDS = 40;
const PANELS = { map: "Map", cards: "Cards", tables: "Components", rules: "Rules", settings: "Settings", suggest: "Suggest" };

const fromBar = (action, values = {}) => act(`study/${action}`, values, "bar");

function showTabs({ forms, game }) {
  const panels = Object.entries(PANELS).filter(([id]) => id in forms || id === "settings" || id === "suggest");
  if (!hasChanged("tabs", [panels, game])) return;
  tabs(byId("panels"), Object.fromEntries(panels));
  const halves = game.has_decisions ? { edit: "Edit", play: "Play" } : { edit: "Edit" };
  tabs(byId("halves"), halves, (id) => id === "play" && openTable());
}

function showTrouble({ problem, misfits, clashes }) {
  const settle = (keep_mine) => () => actOnShown("study/settle_clashes", { keep_mine }, "bar");
  const row = (tag, texts) => html("tr", {}, texts.map((text) => html(tag, {}, text)));
  show(
    byId("trouble"),
    problem &&
      html("div", { class: "problem row" },
        html("span", {}, problem, "\nThe page shows the last version that could be read."),
        misfits.length > 0 && button(`Give up my edits to ${misfits.join(", ")}`, () => actOnShown("study/discard_misfits", {}, "bar"))),
    clashes.length > 0 &&
      html("div", { class: "notice row" },
        html("div", {}, "The files have changed in something that you edited here too.",
          html("table", {}, row("th", ["", "Yours", "In the files"]), clashes.map(({ what, mine, theirs }) => row("td", [what, mine, theirs])))),
        button("Keep my edits", settle(true)), button("Use the files' version", settle(false))),
  );
}

function showSaved() {
  const { study } = state;
  const isSaved = study.is_saved && leftOut.size === 0;
  document.title = `${isSaved ? "" : "• "}${study.file} – ${study.game.title} workbench`;
  byId("discard").disabled = study.changes.length === 0 && leftOut.size === 0;
  byId("save").disabled = isSaved;
  byId("save").textContent = isSaved ? "Saved" : "Save";
}

async function save() {
  if ((await fromBar("save")).problem || leftOut.size === 0) return;
  refuse("bar", `Not saved: ${[...leftOut.values()].map(({ name }) => name).join(", ")}. Everything else is in the file.`);
}

function discard() {
  for (const { putBack } of [...leftOut.values()]) putBack();
  fromBar("discard");
}

watchLeftOut(showSaved);

on(["study"], () => {
  const { study } = state;
  byId("game").textContent = study.game.title;
  byId("file").textContent = study.file;
  byId("undo").disabled = !study.can_undo;
  byId("redo").disabled = !study.can_redo;
  byId("key").hidden = !study.key.length;
  byId("key").lastChild.innerHTML = study.key.join("");
  showTabs(study);
  refuse("bar", null);
  showSaved();
  showTrouble(study);
  showNotices(study.notices);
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

on(["training"], () => {
  const box = byId("training");
  box.hidden = !state.training;
  if (box.hidden) return;
  const { stage, games, share } = state.training;
  box.querySelector("span").textContent = `The bot is learning the game. ${stage}: ${games.toLocaleString("en")} games.`;
  box.querySelector("progress").value = share;
});

byId("discard").onclick = discard;
byId("undo").onclick = () => fromBar("go", { steps: -1 });
byId("redo").onclick = () => fromBar("go", { steps: 1 });
byId("save").onclick = save;

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["s", "y", "z"].includes(key)) return;
  const field = event.target.closest("input[type=text], input[type=number]");
  if (key !== "s" && (byId("edit").hidden || (field && field.value !== field.defaultValue))) return;
  event.preventDefault();
  if (byId("edit").hidden) return;
  if (key !== "s") return fromBar("go", { steps: key === "y" || event.shiftKey ? 1 : -1 });
  field?.blur(); // so that what was typed is sent first
  field?.focus({ preventScroll: true });
  save();
});

poll();
