// House rules from drop-down lists. The form has the `rules` in play, and the `fields` of a new one, `when` first.
// A field's option has a `phrase`, each {} of which is filled from one of its `blanks`: a list, or a number's default.

import { button, byId, hasChanged, html, problemLine, select, show } from "./dom.js";
import { actOnShown, ask, on, state } from "./server.js";

let lines = {}; // by field: a list of {option, blanks}, with the option's place and the blanks' values
let name = "";

const form = () => state.study.forms.rules;
const make = (gesture, problemId) => actOnShown("study/make", { gesture: { panel: "rules", ...gesture } }, problemId);

function newLine(field, option = 0) {
  return { option, blanks: field.options[option].blanks.map((blank) => (Array.isArray(blank) ? blank[0][0] : blank)) };
}

function gesture() {
  const fields = name.trim() ? { name } : {};
  for (const field of form().fields) {
    const phrase = ({ option, blanks }) => blanks.reduce((text, blank) => text.replace("{}", () => blank), field.options[option].phrase).trim();
    const phrases = lines[field.name].map(phrase).filter(Boolean);
    if (phrases.length) fields[field.name] = phrases.length > 1 ? phrases : phrases[0];
  }
  return { panel: "rules", kind: "add", fields };
}

async function readBack() {
  const { words, problem } = await ask("study/read_back", { gesture: gesture() });
  byId("rule-problem").textContent = problem ?? "";
  byId("rule-words").textContent = words ?? "";
  byId("add-rule").disabled = !words;
}

function lineControls(field, line, place) {
  const id = `rule-${field.name}-${place}`;
  const own = lines[field.name];
  const change = (option) => {
    own[place] = newLine(field, Number(option));
    // The trigger that a new rule starts with was only an example.
    if (field.needs_no_trigger && lines.when[0].isExample) lines.when[0] = newLine(form().fields[0]);
    showBuilder();
  };
  const blanks = field.options[line.option].blanks.map((blank, at) => {
    const attributes = { id: `${id}-${at}`, "aria-label": `${field.label}, part ${at + 2}` };
    const fill = (value) => (line.blanks[at] = value) + readBack();
    if (Array.isArray(blank)) return select(blank, line.blanks[at], fill, attributes);
    return html("input", { type: "number", min: 0, value: line.blanks[at], oninput: (event) => fill(event.target.value), ...attributes });
  });
  const more = () => own.push(newLine(field)) && showBuilder();
  const fewer = () => own.splice(place, 1) && showBuilder();
  return [
    html("label", { for: id }, place ? "and" : field.label),
    html("div", { class: "row" },
      select(field.options.map(({ label }, at) => [at, label]), line.option, change, { id }), blanks,
      field.repeats && (place ? button("−", fewer, { "aria-label": "Remove this line" }) : button("+", more, { id: `${id}-more`, "aria-label": `${field.label}: add a line` }))),
  ];
}

function showBuilder() {
  const controls = (isRare) => form().fields.filter((field) => Boolean(field.is_rare) === isRare)
    .map((field) => lines[field.name].map((line, place) => lineControls(field, line, place)));
  const oninput = (event) => (name = event.target.value) + readBack();
  show(byId("usual-fields"), controls(false));
  show(byId("rare-fields"), controls(true),
    html("label", { for: "rule-name" }, "Name"), html("div", {}, html("input", { id: "rule-name", type: "text", value: name, oninput })));
  readBack();
}

function startAfresh() {
  lines = Object.fromEntries(form().fields.map((field) => [field.name, [newLine(field)]]));
  lines.when = [{ ...newLine(form().fields[0], 1), isExample: true }];
  name = "";
  showBuilder();
}

function layOut() {
  const add = async () => (await make(gesture(), "rule-problem")).problem || startAfresh();
  show(
    byId("rules"),
    html("div", { id: "rules-in-play" }),
    html("div", { class: "builder" },
      html("h3", {}, "A new rule"),
      html("div", { id: "usual-fields", class: "fields" }),
      html("details", {}, html("summary", {}, "Abilities, limits and a name"), html("div", { id: "rare-fields", class: "fields" })),
      html("p", { id: "rule-words", class: "sentence", "aria-live": "polite" }),
      problemLine("rule-problem"),
      button("Add this rule", add, { id: "add-rule", class: "primary" })),
  );
  startAfresh();
}

on(["study"], () => {
  if (hasChanged("rule fields", form()?.fields ?? null)) form() ? layOut() : show(byId("rules"));
  if (!form()) return;
  const rules = form().rules.map(({ name, sentence, place }) =>
    html("li", {}, html("span", {}, html("b", {}, `${name}: `), sentence),
      place !== null && button("Remove", () => make({ kind: "remove", place }, "rules-problem"), { "aria-label": `Remove ${name}` })));
  show(byId("rules-in-play"),
    rules.length ? html("ul", { class: "rules" }, rules) : html("p", { class: "hint" }, "The game has no added rules."),
    problemLine("rules-problem"));
});
