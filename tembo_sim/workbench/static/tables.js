// A game's own tables of components. Each has its `name`, its `file`, its `columns` with whether they hold numbers, and
// its `rows`. A cell is set as a setting is, under a name such as `cards.Patron.cost`.

import { leaveOut, leftOut } from "./alerts.js";
import { byId, hasChanged, html, labelled, problemLine, show } from "./dom.js";
import { act, on, state } from "./server.js";
import { box, fill } from "./settings.js";

const WIDEST_WORDS = 28;

const cellId = (...places) => `cell-${places.join("-")}`;

function tableOf({ name, file, columns, rows }, place) {
  const problemId = `table-${place}-problem`;
  const cell = (row, down) => ([column, isNumber], across) => {
    const title = `${row}'s ${column}`;
    const valueNow = () => String(state.study.forms.tables[place].rows[down][1][across]);
    const input = box({ name: `${name}.${row}.${column}`, title, kind: isNumber ? "number" : "text", is_whole: true },
      cellId(place, down, across), problemId, valueNow);
    const longest = Math.max(column.length, ...rows.map(([, cells]) => String(cells[across]).length));
    Object.assign(input, { placeholder: "", ariaLabel: title, size: Math.min(longest, WIDEST_WORDS) });
    return html("td", {}, input);
  };
  const newName = html("input", { id: `table-${place}-new`, type: "text", required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    act("study/make", { gesture: { panel: "tables", table: name, name: newName.value } }, problemId);
  };
  return [
    html("h3", {}, name, file && html("small", { class: "hint" }, ` from ${file}`)),
    html("div", { class: "sheet" }, html("table", {},
      html("tr", {}, ["name", ...columns.map(([column]) => column)].map((column) => html("th", { scope: "col" }, column))),
      rows.map(([row], down) => html("tr", {}, html("th", { scope: "row" }, row), columns.map(cell(row, down)))))),
    problemLine(problemId),
    html("form", { class: "row", onsubmit }, labelled("New row", newName), html("button", {}, "Add")),
  ];
}

on(["study"], () => {
  const tables = state.study.forms.tables ?? [];
  if (hasChanged("tables", tables.map(({ rows, ...rest }) => [rest, rows.map(([row]) => row)]))) {
    for (const id of leftOut.keys()) if (id.startsWith("cell-")) leaveOut(id, null);
    const hint = "A count of 0 takes a row out of the game. Save writes your edits to the experiment, and leaves the spreadsheet alone.";
    show(byId("tables"), html("p", { class: "hint" }, hint), tables.map(tableOf));
  }
  const saved = state.study.saved_forms.tables ?? [];
  tables.forEach(({ rows }, place) => {
    const savedRows = new Map(saved[place]?.rows);
    rows.forEach(([row, cells], down) => cells.forEach((value, across) => {
      const [id, was] = [cellId(place, down, across), savedRows.get(row)?.[across]];
      fill(id, String(value));
      byId(id).classList.toggle("edited", was !== value);
      byId(id).title = was === value || was === undefined ? "" : `was ${was === "" ? "blank" : was}`;
    }));
  });
});
