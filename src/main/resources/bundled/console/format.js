// Numbers, times and states as people read them.

import { html } from "./dom.js";

const GIB = 2 ** 30;
const decimals = (digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }).format;
const [whole, tenths, hundredths] = [0, 1, 2].map(decimals);

export const number = (value) => (Math.abs(value) >= 100 ? whole : Math.abs(value) >= 10 ? tenths : hundredths)(value);

export const count = (amount, noun) => `${whole(amount)} ${noun}${amount === 1 ? "" : "s"}`;

export const percent = (part, all) => `${all > 0 ? Math.round((100 * part) / all) : 0}%`;

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const RESOURCES = {
  cpu: { title: "CPU", unit: "cores", amount: (millis) => number(millis / 1000) },
  memory: { title: "Memory", unit: "GiB", amount: (bytes) => number(bytes / GIB) },
};

export function span(seconds) {
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([least]) => seconds >= least) ?? [1, "s"];
  return `${Math.floor(Math.max(0, seconds) / size)} ${unit}`;
}

export const ago = (time) =>
  html("time", { datetime: time, title: time }, `${span((Date.now() - Date.parse(time)) / 1000)} ago`);

/** Each tone has its own sign, so that none depends on colour. */
const SIGNS = { good: "✓", bad: "▲", plain: "–" };

export const badge = (tone, text) =>
  html(`span.badge.${tone}`, html("span", { "aria-hidden": "true" }, SIGNS[tone]), text);

/** A reason such as NotReady, as words. */
export const words = (reason) => sentence(reason.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (c) => ` ${c.toLowerCase()}`));

export const nodeHref = (name) => `#node/${encodeURIComponent(name)}`;

export const nodeLink = (name) => html("a", { href: nodeHref(name) }, name);

export const podLink = (namespace, name) =>
  html("a", { href: `#pod/${encodeURIComponent(namespace)}/${encodeURIComponent(name)}` }, `${namespace}/${name}`);

export const notice = (title, text) => html("p.notice", badge("bad", title), html("span", text));

export const figureList = (values) =>
  html("dl.figures", Object.entries(values).map(([name, value]) => html("div", html("dt", name), html("dd", value))));
