// What stands above and beside the nodes.

import { byId, html, render, svg } from "./dom.js";
import { RESOURCES, ago, badge, count, figureList, nodeLink, notice, number, percent, podLink, words } from "./format.js";
import { figures } from "./hull.js";

const POLICIES_SHOWN = 30;
const UNDECIDED = new Set(["Pending", "No status"]);
const MODES = {
  leader: "lease holder",
  follower: "standby replica",
  "dry-run": "dry run: nothing is written",
  stateless: "stateless: nothing is written",
};

export function showOverview(overview, policies, decisions) {
  const waiting = overview.pending.total + overview.draining.total;
  render(byId("replica"), `${overview.version} · ${MODES[overview.mode] ?? overview.mode}`);
  render(byId("notices"),
    overview.brake.length > 0 && notice("Brake on", `No pod is evicted and no ratio rises: ${overview.brake.join("; ")}`),
    overview.warnings.map((warning) => notice("Incomplete", warning)));
  render(byId("totals"),
    gain(overview.cpu, "cpu"),
    gain(overview.memory, "memory"),
    tile("Nodes at risk", [html("strong", number(overview.nodesAtRisk)), ` of ${count(overview.nodes, "node")}`, state(overview.nodesAtRisk)],
      meter("troubled", overview.nodesAtRisk, "fine", overview.nodes),
      figureList({ "Not at risk": number(overview.nodes - overview.nodesAtRisk), Overcommitted: number(overview.nodesOvercommitted) })),
    tile("Pods waiting", [html("strong", number(waiting)), state(waiting)],
      meter("troubled", waiting, "fine", waiting),
      figureList({ "For a node": number(overview.pending.total), "For work to drain": number(overview.draining.total) })));
  const isCheck = (policy) => policy.kind === "HealthCheck";
  render(byId("side"),
    policyList("Policies", policies.filter((policy) => !isCheck(policy)), "None yet. Start with a TASPolicy."),
    policyList("Health checks", policies.filter(isCheck), "There is no HealthCheck."),
    overview.pending.total > 0 && podList("Pending pods", overview.pending),
    podList("Draining pods", overview.draining, "No guard is holding a pod."),
    list("Recent decisions", decisions.map(decisionItem), decisions.length, "Nothing lately."));
}

function gain(load, resource) {
  const { title, unit, amount } = RESOURCES[resource];
  const gained = load.advertised - load.real;
  const sign = gained < 0 ? "" : "+";
  return tile(`${title} gained`,
    [html("strong", sign + amount(gained)), ` ${unit}`, html("span.badge.ratio", sign + percent(gained, load.real))],
    meter("real", load.real, gained > 0 ? "gained" : "fine", load.advertised),
    figures(load, resource));
}

const tile = (title, headline, ...details) => html("div.panel.tile", html("h2", title), html("p", headline), details);

const meter = (partClass, part, restClass, all) =>
  svg("svg.meter", { "aria-hidden": "true" },
    svg(`rect.${restClass}`, { width: "100%", height: 6 }),
    svg(`rect.${partClass}`, { width: `${(100 * part) / Math.max(1, all)}%`, height: 6 }));

const state = (troubled) => (troubled > 0 ? badge("bad", "Check") : badge("good", "Clear"));

const list = (title, items, total, ifEmpty) =>
  html("section.panel", { "aria-label": title },
    html("h2", title),
    total === 0 ? html("p.quiet", ifEmpty) : html("ul.items", items),
    total > items.length && html("p.quiet", `and ${number(total - items.length)} more`));

const tone = (policy) => (policy.attention ? "bad" : UNDECIDED.has(policy.state) ? "plain" : "good");

function policyList(title, policies, ifEmpty) {
  const items = policies
    .toSorted((a, b) => b.attention - a.attention)
    .slice(0, POLICIES_SHOWN)
    .map((policy) => html("li",
      html("div.heading", html("b", policy.name), badge(tone(policy),  words(policy.state))),
      html("p", html("span.kind", policy.kind), " ", policy.message)));
  return list(title, items, policies.length, ifEmpty);
}

const podList = (title, pods, ifEmpty) =>
  list(title, pods.items.map((pod) => html("li", podLink(pod.namespace, pod.name), html("p", pod.note))), pods.total, ifEmpty);

function subject({ kind, namespace, name }) {
  if (kind === "Node") {
    return nodeLink(name);
  }
  return kind === "Pod" ? podLink(namespace, name) : html("b", `${kind} ${name}`);
}

export const decisionItem = (decision) =>
  html("li",
    html("div.heading", subject(decision), ago(decision.time)),
    html("p", decision.warning ? badge("bad", words(decision.reason)) : html("span.kind", words(decision.reason)),
      " ", decision.message));
