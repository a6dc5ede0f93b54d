// The live figures, what they are compared with, and the list of unsaved changes.

import { button, byId, html, labelled, problemLine, select, show, withCode } from "./dom.js";
import { act, ask, on, state } from "./server.js";

const againstName = () => state.study.against.pin ?? "Unedited";
const levelOnShow = () => state.study.settings.find((setting) => setting.name === state.study.level);
let latest = null; // figures stay up, faded, until those of the newer edit come

export function rowOnShow() {
  return latest?.levels.find((row) => row.level === null || String(row.level) === levelOnShow()?.value);
}

export const figuresAreStale = () => state.figures?.revision !== state.study.revision || !state.figures.result;

const swatch = (colour) => html("span", { class: "swatch", style: { background: colour } });

function shareBar(side, kind) {
  const words = latest.parts.map(([name], at) => `${name} ${side.percents[at]}`).join(", ");
  const parts = latest.parts.map(([, background], at) => html("span", { style: { background, flexGrow: side.shares[at] } }));
  return html("div", { class: `share-bar ${kind}`, role: "img", title: words, "aria-label": words }, parts);
}

const tone = (difference) => ["down", "unclear", "up"][difference.sign + 1];

function headline(row) {
  const figure = (title, { value, interval }, kind = "") =>
    html("div", { class: kind }, html("span", { class: "kicker" }, title), html("b", {}, value), html("small", {}, interval));
  const level = levelOnShow();
  return [
    figure(`${latest.measure}${level ? `, ${level.title} ${level.value}` : ""}`, row.now, "now"),
    row.against && [figure(againstName(), row.against), figure(latest.change, row.difference, tone(row.difference))],
  ];
}

function levelTable(chosen) {
  const level = levelOnShow();
  const isCompared = latest.levels.some((row) => row.against);
  const cell = (figure, kind = "") =>
    html("td", { class: `number ${kind}` }, figure && [html("b", {}, figure.value), html("small", {}, figure.interval)]);
  const rows = latest.levels.map((row) => {
    const choose = () => act("study/set", { values: { [level.name]: row.level } }, "context-problem");
    const state = { id: `level-${row.level}`, "aria-pressed": String(row === chosen), "aria-label": `${level.title} ${row.level}` };
    return html("tr", { class: row === chosen && "chosen" },
      html("th", {}, button(row.level, choose, state)),
      html("td", { class: "bars" }, shareBar(row.now, ""), row.against && shareBar(row.against, "thin")),
      cell(row.now), isCompared && [cell(row.against, "muted"), cell(row.difference, row.difference && tone(row.difference))]);
  });
  const numbers = isCompared ? ["Now", againstName(), "Change"] : [latest.measure];
  const head = [html("th", { colspan: 2 }, level.title), numbers.map((title) => html("th", { class: "number" }, title))];
  const overall = latest.overall && html("tr", {}, html("td", { colspan: 4 }, "Over all levels"), cell(latest.overall, tone(latest.overall)));
  return html("table", { class: "levels" }, html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows), html("tfoot", {}, overall));
}

function partsList(row) {
  const entry = (mark, name, now, was) =>
    html("li", {}, mark, name, " ", html("b", {}, now), row.against && html("small", {}, ` was ${was}`));
  const parts = latest.parts.map(([name, colour], at) =>
    entry(swatch(colour), name, row.now.percents[at], row.against?.percents[at]));
  return html("ul", { class: "parts" }, parts, entry(swatch("transparent"), "turns", row.now.turns, row.against?.turns));
}

// The window is opened at the click, since browsers block one that opens later.
function exploit({ words, level, deal }) {
  const watch = async () => {
    const tab = window.open();
    if (level !== null) await act("study/set", { values: { [state.study.level]: level } }, "context-problem");
    const { address } = await ask("play/watch", { deal }, "context-problem");
    if (address) tab.location = new URL(address, location);
    else tab.close();
  };
  return html("p", { class: "problem" }, words, " ", button("Watch such a game", watch));
}

on(["study", "figures", "training"], () => {
  const { figures } = state;
  if (figures?.revision === state.study.revision) latest = figures.result ?? (figures.problem ? null : latest);
  const row = rowOnShow();
  const waiting = state.training ? "The figures come once the bot has learned the game." : "Dealing the first games…";
  byId("edit").classList.toggle("stale", figuresAreStale());
  show(byId("headline"), row ? headline(row) : html("p", { class: "hint" }, figures?.problem ? "No figures." : waiting));
  const count = (deals) => deals.toLocaleString("en");
  show(
    byId("figures"),
    figures?.problem && html("p", { class: "problem" }, figures.problem),
    row && [
      latest.exploits.map(exploit),
      latest.weak_bots.map((words) => html("p", { class: "notice" }, withCode(words))),
      latest.note && html("p", { id: "bot-note", class: "hint" }, latest.note),
      latest.caveat && html("p", { class: "notice" }, latest.caveat),
      row.level === null ? [shareBar(row.now, ""), row.against && shareBar(row.against, "thin")] : levelTable(row),
      partsList(row),
      html("p", { id: "deals", class: "hint" },
        latest.deals < latest.goal ? `${count(latest.deals)} of ${count(latest.goal)} deals so far` : `${count(latest.deals)} deals`,
        row.against ? (latest.is_paired ? ", the same on both sides. " : " on each side, from different seeds. ") : ". ", "Ranges are 95% intervals."),
    ],
  );
});

on(["study"], () => {
  const { against, changes, notes, assumed, variant } = state.study;
  const send = (action, values = {}) => act(`study/${action}`, values, "pin-problem");
  const choices = [["", "the unedited game"], ...against.pins];
  show(
    byId("against"),
    labelled("Compare with", select(choices, against.pin ?? "", (pin) => send("compare_with", { pin: pin || null }), { id: "pins" })),
    button("Pin this version", () => send("pin"), { id: "pin" }),
    against.pin && button("Remove pin", () => send("unpin")),
    problemLine("pin-problem"),
  );
  const list = (texts) => html("ul", {}, texts.map((text) => html("li", {}, withCode(text))));
  show(
    byId("changes"),
    against.note && html("p", { class: "hint" }, against.note),
    variant && html("p", { class: "hint" }, `Edits go into the variant “${variant}”.`),
    changes.length > 0 && [html("h3", {}, "Unsaved changes"), list(changes)],
    notes.length > 0 && html("div", { class: "notice" }, list(notes)),
    assumed.length > 0 && html("details", {}, html("summary", {}, "Some numbers are assumed"), list(assumed)),
  );
});
