// Talking to the server: actions, and polling for news. While no page polls, the server plays no games.

import { byId } from "./dom.js";

const BUSY_POLL = 80;
const IDLE_POLL = 500;

export const state = { study: null, play: null, figures: null, suggestion: null, compiling: null };

const listeners = [];
const queues = { study: Promise.resolve(), play: Promise.resolve(), news: Promise.resolve() };
const unanswered = new Map(); // the latest action, until it is done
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
  if (problemId && byId(problemId)) byId(problemId).textContent = answer.problem ?? "";
  return answer;
}

// Do something to the study or the game as this page shows it. A problem goes in the element with that id.
export function act(action, values, problemId) {
  const part = action.split("/")[0];
  const asked = JSON.stringify([action, values]);
  // The second click of a double one must not, say, remove the next rule too.
  if (values.gesture && unanswered.has(asked)) return unanswered.get(asked);
  const answer = inTurn(part, () => send(action, { ...values, revision: state[part].revision }, problemId));
  unanswered.clear();
  unanswered.set(asked, answer);
  return answer.finally(() => unanswered.get(asked) === answer && unanswered.delete(asked));
}

// The same for what does not depend on the state.
export const ask = (action, values, problemId) => inTurn(action.split("/")[0], () => send(action, values, problemId));
