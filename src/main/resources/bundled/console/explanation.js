// The drawer that explains the node or pod which the address names.

import { get } from "./api.js";
import { byId, html, render } from "./dom.js";
import { RESOURCES, badge, count, nodeLink, notice, number, podLink, sentence, span, words } from "./format.js";
import { figures, headroom, hull, usage } from "./hull.js";
import { decisionItem } from "./overview.js";

const NODES_SHOWN = 25;
/** Explaining a pod rehearses its eviction, which may probe the pod and shows in the audit log. */
const POD_PERIOD_MS = 10_000;
const ADDRESS = /^#(?:node\/(?<node>[a-z0-9][-a-z0-9.]*)|pod\/(?<pod>[-a-z0-9]+\/[a-z0-9][-a-z0-9.]*))$/;
const drawer = byId("drawer");
let shown = "";
let askedAt = 0;

drawer.addEventListener("click", (event) => event.target === drawer && drawer.close());
drawer.addEventListener("close", () => {
  if (!drawer.open && location.hash === shown) {
    shown = "";
    history.replaceState(null, "", location.pathname + location.search);
  }
});

export function hideExplanation() {
  shown = "";
  drawer.close();
  render(byId("explanation"));
}

/** Opens, refreshes or closes the drawer. */
export async function explain() {
  const address = location.hash;
  const { node, pod } = ADDRESS.exec(address)?.groups ?? {};
  if (!node && !pod) {
    hideExplanation();
    return;
  }
  if (address !== shown) {
    shown = address;
    render(byId("subject"), html("span.quiet", node ? "Node " : "Pod "), node ?? pod);
    render(byId("explanation"), html("p.quiet", "Loading…"));
    drawer.showModal();
    drawer.querySelector("button").focus();
  } else if (pod && Date.now() - askedAt < POD_PERIOD_MS) {
    return;
  }
  askedAt = Date.now();
  const content = await (node ? get(`nodes/${node}`).then(ofNode) : get(`pods/${pod}`).then(ofPod))
    .catch((error) => notice(error.status === 404 ? "Not found" : "No explanation", sentence(error.message)));
  if (shown === address) {
    render(byId("explanation"), content);
  }
}

const section = (title, ...content) => html("section", { "aria-label": title }, html("h3", title), content);

const table = (columns, rows, ifEmpty) =>
  rows.length === 0
    ? html("p.quiet", ifEmpty)
    : html("table",
        html("thead", html("tr", columns.map((column) => html("th", { scope: "col" }, column)))),
        html("tbody", rows.map((row) => html("tr", row.map((cell) => html("td", cell))))));

const items = (entries, ifEmpty) => (entries.length ? html("ul.items", entries) : html("p.quiet", ifEmpty));

const decisions = (explanation) => section("Recent decisions", items(explanation.decisions.map(decisionItem), "Nothing lately."));

const verdict = (rejection) => (rejection == null ? badge("good", "Passes") : [badge("bad", "Rejected"), " ", rejection]);

const figure = ({ metric, measured, expected }) =>
  html("div", html("code", metric), ` ${number(measured)}`, expected !== measured && ` (${number(expected)} with new pods)`);

const readings = (verdictOn) => (verdictOn.readings.length ? verdictOn.readings.map(figure) : "none fresh");

function ofNode(explanation) {
  const { node } = explanation;
  const tallest = headroom([node.cpu, node.memory]);
  return [
    html("div", node.risks.map((risk) => notice(words(risk.kind), risk.message))),
    html("div.pair", Object.entries(RESOURCES).map(([resource, { title, unit }]) => html("div.node",
      html("div.heading", html("h3", title, html("span.quiet", ` in ${unit}`)), html("strong", usage(node[resource]))),
      hull(node[resource], tallest),
      figures(node[resource], resource)))),
    section("Overcommit", table(["Ratio", "Limited by", "Why"],
      explanation.ratios.map((ratio) => [`×${number(ratio.ratio)}`, words(ratio.limit), ratio.explanation]),
      "No NodeOvercommitConfig is in force here.")),
    section("Readings", table(["Metric", "Value", "Age", "Source"],
      explanation.readings.map((reading) => [
        html("code", reading.metric),
        reading.value == null ? "none" : number(reading.value),
        [reading.ageSeconds != null && `${span(reading.ageSeconds)} `, !reading.fresh && badge("bad", "Not fresh")],
        reading.note,
      ]), "None.")),
    section("Placement", table(["TASPolicy", "Readings", "Verdict for its pods"],
      explanation.policies.map((policy) => [policy.policy, readings(policy), verdict(policy.rejection)]), "There is no TASPolicy.")),
    section("Labels and taints", table(["Mark", "Rule"],
      explanation.marks.map((mark) => [[html("code", mark.mark), " ", !mark.present && badge("plain", "Not on the node")], mark.reason]),
      "None from Plimsoll.")),
    section("Rebalancing", items(explanation.rebalancing.map((line) => html("li", line)), "No Rebalancer is at work.")),
    decisions(explanation),
    section(count(node.pods, "pod"), html("ul.links", explanation.pods.map((key) => html("li", podLink(...key.split("/")))))),
  ];
}

const ANSWERS = { yes: "good", no: "bad", unknown: "plain" };

function ofPod(pod) {
  const permission = (action, { allowed, reason }) => [action, badge(ANSWERS[allowed], sentence(allowed)), reason];
  const passing = pod.nodes.filter((node) => node.rejection == null).length;
  return [
    html("p", html("b", pod.phase), pod.node && [" on ", nodeLink(pod.node)]),
    html("div", pod.notes.map((note) => html("p.note", note))),
    section("May it go now?", table(["Action", "Allowed", "Why"], [permission("Evict", pod.eviction), permission("Delete", pod.deletion)])),
    section("Rebalancing", html("p", sentence(pod.rebalancing))),
    pod.nodes.length > 0 && section(`Under ${pod.policy}, ${number(passing)} of ${count(pod.nodes.length, "node")} pass`,
      table(["Node", "Score", "Readings", "Verdict"], pod.nodes.slice(0, NODES_SHOWN).map((node) =>
        [nodeLink(node.node), node.score ?? "–", readings(node), verdict(node.rejection)])),
      pod.nodes.length > NODES_SHOWN && html("p.quiet", `The best ${NODES_SHOWN}. `,
        html("code", `plimsoll explain pod ${pod.namespace}/${pod.name} --all-nodes`), " lists them all.")),
    decisions(pod),
  ];
}
