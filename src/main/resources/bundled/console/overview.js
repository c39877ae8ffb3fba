// What stands above and beside the nodes.

import { byId, html, render, svg } from "./dom.js";
import { RESOURCES, ago, badge, count, nodeLink, notice, number, percent, podLink, words } from "./format.js";

const POLICIES_SHOWN = 30;
const MODES = {
  leader: "lease holder",
  follower: "standby replica",
  "dry-run": "dry run: nothing is written",
  stateless: "stateless: nothing is written",
};

export function showOverview(overview, policies, decisions) {
  render(byId("replica"), `${overview.version} · ${MODES[overview.mode] ?? overview.mode}`);
  render(byId("notices"),
    overview.brake.length > 0 && notice("Brake on", `No pod is evicted and no ratio rises: ${overview.brake.join("; ")}`),
    overview.warnings.map((warning) => notice("Incomplete", warning)));
  render(byId("totals"),
    gain(overview.cpu, RESOURCES.cpu),
    gain(overview.memory, RESOURCES.memory),
    tally("Nodes at risk", overview.nodesAtRisk, `of ${count(overview.nodes, "node")}`,
      `${number(overview.nodesOvercommitted)} overcommitted`),
    tally("Pending pods", overview.pending.total, "with no node", `${number(overview.draining.total)} draining`));
  const isCheck = (policy) => policy.kind === "HealthCheck";
  render(byId("side"),
    policyList("Policies", policies.filter((policy) => !isCheck(policy)), "None yet. Start with a TASPolicy."),
    policyList("Health checks", policies.filter(isCheck), "There is no HealthCheck."),
    overview.pending.total > 0 && podList("Pending pods", overview.pending),
    podList("Draining pods", overview.draining, "No guard is holding a pod."),
    list("Recent decisions", decisions.map(decisionItem), decisions.length, "Nothing lately."));
}

function gain(load, { title, unit, amount }) {
  const gained = load.advertised - load.real;
  const sign = gained < 0 ? "" : "+";
  const along = (value) => `${(100 * value) / Math.max(1, load.advertised, load.real)}%`;
  return html("div.panel.tile",
    html("h2", `${title} gained`),
    html("p", html("strong", sign + amount(gained)), ` ${unit}`, html("span.badge.ratio", sign + percent(gained, load.real))),
    svg("svg.meter", { "aria-hidden": "true" },
      svg("rect.gained", { width: "100%", height: 6 }),
      svg("rect.real", { width: along(load.real), height: 6 })),
    html("p.quiet", `${amount(load.real)} real · ${amount(load.requested)} requested · `,
      load.used == null ? "use unknown" : `${amount(load.used)} used`));
}

const tally = (title, amount, of, note) =>
  html("div.panel.tile",
    html("h2", title),
    html("p", html("strong", number(amount)), ` ${of}`, amount > 0 ? badge("bad", "Check") : badge("good", "Clear")),
    html("p.quiet", note));

const list = (title, items, total, ifEmpty) =>
  html("section.panel", { "aria-label": title },
    html("h2", title),
    total === 0 ? html("p.quiet", ifEmpty) : html("ul.items", items),
    total > items.length && html("p.quiet", `and ${number(total - items.length)} more`));

function policyList(title, policies, ifEmpty) {
  const items = policies
    .toSorted((a, b) => b.attention - a.attention)
    .slice(0, POLICIES_SHOWN)
    .map((policy) => html("li",
      html("div.heading", html("b", policy.name), badge(policy.attention ? "bad" : "good", words(policy.state))),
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
