// Every setting, and the bar that chooses what is played: the map, the level, the table and the experiment's other axes.

import { leaveOut, leftOut, refuse } from "./alerts.js";
import { button, byId, hasChanged, html, labelled, problemLine, select, show } from "./dom.js";
import { act, on, state } from "./server.js";

const set = (name, value, problemId) => act("study/set", { values: { [name]: value } }, problemId);
const valueOf = (name) => state.study.settings.find((setting) => setting.name === name).value;
const without = (setting, ...keys) => Object.entries(setting).filter(([key]) => !keys.includes(key));

// A control is made once and then only given its value, so that typing and selecting go on undisturbed.
export function fill(id, value) {
  const control = byId(id);
  if (!control) return;
  if (control.type === "checkbox") control.checked = value === "true";
  else if (control.tagName === "SELECT") control.value = value;
  else if (!leftOut.has(id)) {
    if (control.value !== value || control.validity.badInput) {
      control.value = value;
      if (control === document.activeElement) control.select();
    }
    if (control.defaultValue !== value) control.defaultValue = value;
  }
}

export function box({ name, title, kind, least, most, is_whole }, id, problemId, valueNow = () => valueOf(name)) {
  let typing = null; // what has been typed, until it is in play
  const putBack = () => {
    leaveOut(id, null);
    refuse(problemId, null);
    fill(id, valueNow());
  };
  const oninput = () => leaveOut(id, (typing = { name: title, putBack }));
  const enter = async () => {
    const sent = typing;
    if (!sent || sent.isSent) return;
    sent.isSent = true;
    const { value, validity } = byId(id);
    const { problem } = validity.badInput ? { problem: "That is not a number." } : await set(name, value);
    sent.isSent = false;
    if (leftOut.get(id) !== sent) return; // more has been typed meanwhile
    byId(problemId).textContent = problem ?? "";
    leaveOut(id, problem && Object.assign(sent, { why: problem }));
    if (!problem) fill(id, valueNow());
  };
  const retry = () => leftOut.has(id) && enter();
  const onkeydown = ({ key }) => (key === "Enter" && retry()) || (key === "Escape" && putBack());
  const limits = kind === "number" ? { min: least, max: most, step: is_whole ? 1 : "any" } : {};
  return html("input", { id, type: kind, placeholder: "default", oninput, onchange: retry, onblur: () => typing?.why || retry(), onkeydown, ...limits });
}

function control(setting, id, problemId) {
  const { name, kind } = setting;
  // A switch or a list that is refused goes back to what is in play. Typed text stays, to be mended.
  const choose = async (chosen) => (await set(name, chosen, problemId)).problem && fill(id, valueOf(name));
  if (kind === "choice") return select(setting.choices, null, choose, { id });
  if (kind === "switch") return html("input", { id, type: "checkbox", onchange: (event) => choose(event.target.checked) });
  return box(setting, id, problemId);
}

function settingRow(setting) {
  const id = `setting-${setting.name}`;
  return html("div", { class: "setting" },
    html("label", { for: id }, setting.title, html("small", {}, setting.meaning)),
    control(setting, id, `${id}-problem`),
    html("span", { id: `${id}-was`, class: "was" }),
    problemLine(`${id}-problem`));
}

function showSettings(settings) {
  if (hasChanged("settings", settings.map((setting) => without(setting, "value", "saved", "is_knob")))) {
    for (const id of leftOut.keys()) if (id.startsWith("setting-")) leaveOut(id, null);
    show(byId("settings"), html("div", { class: "settings" }, settings.map(settingRow)));
  }
  for (const { name, value, saved } of settings) {
    const id = `setting-${name}`;
    const reset = () => leaveOut(id, null) ?? set(name, saved, `${id}-problem`);
    fill(id, value);
    if (!leftOut.has(id)) byId(`${id}-problem`).textContent = "";
    byId(id).parentElement.classList.toggle("edited", saved !== null);
    // Tab goes from box to box. From the keyboard, Undo puts a value back.
    show(byId(`${id}-was`), saved !== null && button(`was ${saved || "default"}`, reset, { class: "link", title: "Put it back", tabindex: -1 }));
  }
}

function showContext(settings, { tables, axes, only_on_show: onlyOnShow }) {
  const refill = () => showContext(state.study.settings.filter((setting) => setting.is_context), state.study);
  const lookAt = (axis) => (place) => act("study/look_at", { axis, place: Number(place) }, "context-problem").then(refill);
  const seat = (name) => set("policy", name, "context-problem").then(refill);
  const shape = [settings.map((setting) => without(setting, "value", "saved", "is_knob")), tables?.choices, axes.map((axis) => without(axis, "place"))];
  if (hasChanged("context", shape)) {
    show(
      byId("context"),
      settings.toReversed().map((setting) => labelled(setting.title, control(setting, `context-${setting.name}`, "context-problem"))),
      tables && labelled("Table", select(tables.choices, null, seat, { id: "context-policy" })),
      axes.map(({ name, title, values }) => labelled(title, select(values.map((value, at) => [at, value]), null, lookAt(name), { id: `axis-${name}` }))),
      html("span", { id: "only-on-show" }),
    );
  }
  const addToSweep = () => act("study/sweep_what_is_on_show", {}, "context-problem");
  const title = "The experiment does not play this, and looking at it changes nothing.";
  show(byId("only-on-show"), onlyOnShow ? button(`Add ${onlyOnShow} to the sweep`, addToSweep, { title }) : []);
  for (const { name, value } of settings) fill(`context-${name}`, value);
  for (const { name, place } of axes) fill(`axis-${name}`, place);
  if (tables) fill("context-policy", tables.value);
}

on(["study"], () => {
  const { settings } = state.study;
  byId("context-problem").textContent = "";
  showContext(settings.filter((setting) => setting.is_context), state.study);
  showSettings(settings.filter((setting) => !setting.is_context));
});
