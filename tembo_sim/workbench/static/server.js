// Talking to the server: actions, and polling for news. While no page polls, the server plays no games.

import { refuse } from "./alerts.js";
import { byId } from "./dom.js";
import { whenReleased } from "./gestures.js";

const BUSY_POLL = 80;
const IDLE_POLL = 500;

export const state = { study: null, play: null, figures: null, suggestion: null, compiling: null, training: null };

const listeners = [];
const queues = { study: Promise.resolve(), play: Promise.resolve(), news: Promise.resolve() };
let timer;

// Call `listener` whenever one of these parts of the state changes.
export const on = (names, listener) => listeners.push([names, listener]);

const inTurn = (queue, work) => (queues[queue] = queues[queue].then(work, work));

async function request(path, body) {
  try {
    const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const answer = await (await fetch(path, options)).json();
    return answer;
  } catch {
    byId("offline").textContent =
      "The workbench does not answer. Your work is kept: start it again, and use the page that it opens.";
    return null;
  }
}

async function fetchNews() {
  clearTimeout(timer);
  const news = await request(`news?study=${state.study?.revision}&play=${state.play?.revision}`);
  const isBusy = news?.figures?.running || news?.suggestion?.running;
  timer = setTimeout(poll, isBusy ? BUSY_POLL : IDLE_POLL);
  if (!news) return;
  if (whenReleased() && !news.study && !news.play) return; // the next poll brings the same figures, or better
  await whenReleased();
  if (byId("offline").textContent !== news.unkept) byId("offline").textContent = news.unkept;
  const latest = { study: state.study, play: state.play, figures: null, suggestion: null, ...news };
  const differs = (name) => latest[name] !== state[name] && JSON.stringify(latest[name]) !== JSON.stringify(state[name]);
  const changed = Object.keys(state).filter(differs);
  Object.assign(state, latest);
  for (const [names, listener] of listeners) if (names.some((name) => changed.includes(name))) listener();
}

export const poll = () => inTurn("news", fetchNews);

async function send(action, values, problemId) {
  const answer = (await request(action, values)) ?? { problem: "That did not reach the workbench." };
  await poll();
  if (problemId) refuse(problemId, answer.problem);
  return answer;
}

const partOf = (action) => action.split("/")[0];

// Do something to the study or the game, after all that has been asked already. If `values` is a function, it is called
// only then. A problem goes in the element with that id.
export function act(action, values, problemId) {
  const filled = () => ({ ...(typeof values === "function" ? values() : values), revision: state[partOf(action)].revision });
  return inTurn(partOf(action), () => send(action, filled(), problemId));
}

// The same for what goes by position, as "the second rule" does. It is refused if anything has changed since it was seen.
export const actOnShown = (action, values, problemId) => ask(action, { ...values, revision: state[partOf(action)].revision }, problemId);

// The same for what does not depend on the state.
export const ask = (action, values, problemId) => inTurn(partOf(action), () => send(action, values, problemId));
