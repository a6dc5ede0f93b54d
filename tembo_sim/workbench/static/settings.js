// Every setting, and the bar that chooses what is played: the map, the level, the table and the experiment's other axes.

import { button, byId, html, labelled, problemLine, select, show } from "./dom.js";
import { act, on, state } from "./server.js";

const set = (name, value, problemId) => act("study/set", { values: { [name]: value } }, problemId);

function control(setting, id, problemId) {
  const { name, kind, value } = setting;
  // A switch or a list that is refused goes back to what is in play. Typed text stays, to be mended.
  const choose = async (chosen) => {
    if (!(await set(name, chosen, problemId)).problem) return;
    Object.assign(byId(id), kind === "switch" ? { checked: value === "true" } : { value });
  };
  if (kind === "choice") return select([...new Set([...setting.choices, value])], value, choose, { id });
  if (kind === "switch") return html("input", { id, type: "checkbox", checked: value === "true", onchange: (event) => choose(event.target.checked) });
  const onchange = ({ target }) => {
    target.dataset.sent = "yes";
    if (target.validity.badInput) byId(problemId).textContent = "That is not a number.";
    else set(name, target.value, problemId);
  };
  const oninput = ({ target }) => delete target.dataset.sent;
  const limits = kind === "number" ? { min: setting.least, max: setting.most, step: setting.is_whole ? 1 : "any" } : {};
  return html("input", { id, type: kind, value, placeholder: "default", onchange, oninput, ...limits });
}

function settingRow(setting) {
  const id = `setting-${setting.name}`;
  const reset = () => set(setting.name, setting.saved, `${id}-problem`);
  return html("div", { class: `setting ${setting.saved === null ? "" : "edited"}` },
    html("label", { for: id }, setting.title, html("small", {}, setting.meaning)),
    setting.saved !== null && button(`was ${setting.saved || "default"}`, reset, { class: "link", title: "Put it back" }),
    control(setting, id, `${id}-problem`),
    problemLine(`${id}-problem`));
}

on(["study"], () => {
  const { settings, tables, axes } = state.study;
  const lookAt = (axis) => (place) => act("study/look_at", { axis, place: Number(place) }, "context-problem");
  byId("context-problem").textContent = "";
  show(
    byId("context"),
    settings.filter((setting) => setting.is_context).reverse()
      .map((setting) => labelled(setting.title, control(setting, `context-${setting.name}`, "context-problem"))),
    tables && labelled("Table", select(tables.choices, tables.value, (name) => set("policy", name, "context-problem"), { id: "context-policy" })),
    axes.map(({ name, title, values, place }) =>
      labelled(title, select(values.map((value, at) => [at, value]), place, lookAt(name), { id: `axis-${name}` }))),
  );
  show(byId("settings"), html("div", { class: "settings" }, settings.filter((setting) => !setting.is_context).map(settingRow)));
});
