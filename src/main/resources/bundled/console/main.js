// Keeps the page current, and decides which of its states to show.

import { get, session } from "./api.js";
import { byId, render } from "./dom.js";
import { explain, hideExplanation } from "./explanation.js";
import { onViewChange, query, showNodes } from "./fleet.js";
import { badge, notice, sentence } from "./format.js";
import { showOverview } from "./overview.js";

const PERIOD_MS = 2000;
const DECISIONS_SHOWN = 8;
const THEME = "plimsoll.theme";

let timer;
let latest = 0;
let updatedAt = null;

/** A refresh that a newer one has overtaken shows nothing, and schedules no other. */
async function refresh() {
  const turn = ++latest;
  clearTimeout(timer);
  try {
    // The first call has the token checked, and the others then find that remembered.
    const overview = await get("overview");
    const [nodes, policies, decisions] =
      await Promise.all([get("nodes", query()), get("policies"), get("decisions", { limit: DECISIONS_SHOWN })]);
    if (turn !== latest) {
      return;
    }
    showOverview(overview, policies, decisions);
    showNodes(nodes);
    showLive();
    await explain();
  } catch (error) {
    if (turn !== latest) {
      return;
    }
    if (error.needsSignIn) {
      showSignIn(session.token() && error.message);
      return;
    }
    showFailure(error.message);
  }
  if (turn === latest && !document.hidden) {
    timer = setTimeout(refresh, PERIOD_MS);
  }
}

function showLive() {
  updatedAt = new Date();
  show({ cluster: true, signIn: false }, badge("good", "Live"));
}

function showFailure(message) {
  const age = updatedAt ? `This is the cluster as of ${updatedAt.toLocaleTimeString()}. ` : "";
  const failure = notice("Not updating", `${sentence(message)}. ${age}Trying again…`);
  show({ cluster: updatedAt !== null, signIn: false }, badge("bad", "Not updating"), failure);
  if (byId("drawer").open) {
    render(byId("explanation"), failure.cloneNode(true));
  }
}

function showSignIn(refusal) {
  latest++;
  clearTimeout(timer);
  session.end();
  updatedAt = null;
  hideExplanation();
  ["replica", "notices", "totals", "nodes", "side"].forEach((id) => render(byId(id)));
  render(byId("refusal"), refusal && [badge("bad", "Refused"), " ", refusal]);
  show({ cluster: false, signIn: true }, badge("plain", "Signed out"));
  byId("token").focus();
}

function show({ cluster, signIn }, pulse, failure) {
  byId("cluster").hidden = !cluster;
  byId("cluster").classList.toggle("stale", Boolean(failure));
  byId("sign-in").hidden = !signIn;
  byId("sign-out").hidden = !session.token();
  render(byId("pulse"), pulse);
  render(byId("failure"), failure);
}

function useTheme(theme) {
  const dark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = theme ?? "";
  byId("theme").value = dark ? "light" : "dark";
  byId("theme").textContent = dark ? "Light theme" : "Dark theme";
}

byId("theme").addEventListener("click", ({ target }) => {
  localStorage.setItem(THEME, target.value);
  useTheme(target.value);
});
byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  session.begin(byId("token").value.trim());
  event.target.reset();
  refresh();
});
byId("sign-out").addEventListener("click", () => showSignIn(null));
document.addEventListener("visibilitychange", () => !document.hidden && byId("sign-in").hidden && refresh());
window.addEventListener("hashchange", () => updatedAt && explain());
onViewChange(refresh);
useTheme(localStorage.getItem(THEME));
refresh();
