// Who plays each seat of a game that is about to start, and the review of one that is over.

import { button, html, select, show } from "./dom.js";
import { ask, state } from "./server.js";

const people = new Map([[0, ""]]); // the seats that are played by hand, with their players' names

export const peopleAt = (seats) => Object.fromEntries([...people].filter(([seat]) => seat < seats));

export function seatsForm(id, seats) {
  const form = html("div", { class: "fields" });
  const row = (seat) => {
    const change = (player) => (player === "hand" ? people.set(seat, "") : people.delete(seat)) && fill();
    const name = { type: "text", maxlength: 60, value: people.get(seat), placeholder: "name (optional)", "aria-label": `Who plays seat ${seat}` };
    return [
      html("label", { for: `${id}-${seat}` }, `Seat ${seat}`),
      html("div", { class: "row" },
        select([["hand", "by hand"], ["bot", `bot: ${state.study.table}`]], people.has(seat) ? "hand" : "bot", change, { id: `${id}-${seat}` }),
        people.has(seat) && html("input", { ...name, oninput: (event) => people.set(seat, event.target.value) })),
    ];
  };
  const fill = () => show(form, Array.from({ length: seats }, (_, seat) => row(seat)));
  fill();
  return form;
}

export function reviewer(game) {
  const place = html("div", { class: "stack review" });
  const review = async () => {
    show(place, html("p", { class: "row" }, html("progress"), "Reviewing each move…"));
    const { finding } = await ask("play/review", game, "play-problem");
    const link = html("a", { class: "button primary", href: "review", target: "_blank" }, "Open the review");
    show(place, finding ? [link, html("p", { class: "hint" }, finding)] : button("Review this game", review));
    link.focus();
  };
  show(place, button("Review this game", review));
  return place;
}
