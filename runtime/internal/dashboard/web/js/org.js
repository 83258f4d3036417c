// What the page can ask of one org, and tell it.

import { feed, hold } from "./feed.js";
import { get, post, Refusal } from "./session.js";

/** @import { Feed } from "./feed.js" */
/** @import { Decision, Digest, Org, Report, Status, Summary, Transcript } from "./wire.js" */

/** Memory and time move without events. */
const liveEveryMs = 2000;
/** Each look at an org that nothing runs opens its store. */
const storedEveryMs = 4000;
const pageLength = 200;
/** A transcript that grows by itself drops its oldest events beyond this. */
const mostFollowed = 1500;

/** @returns {Feed<Org[]>} */
export const orgs = () => feed("/orgs", { every: () => storedEveryMs });

export class Console {
  #path;

  /** @param {Org} org */
  constructor(org) {
    this.org = org;
    this.#path = `/orgs/${encodeURIComponent(org.id)}`;
    /** @type {Feed<Status>} */
    this.latest = feed(`${this.#path}/status`, { every: (status) => (status?.url ? liveEveryMs : storedEveryMs) });
  }

  get neverRun() {
    return this.latest.error instanceof Refusal && this.latest.error.code === "no_run";
  }

  /** Has each event of the live run refresh its status at once. */
  follow() {
    const status = this.latest.data;
    if (status?.url) hold(`${this.#run(status)}/events`, () => `?follow=true&after=${status.seq}`, () => this.latest.expire());
  }

  /**
   * Keeps a role from being parked while someone reads along.
   * @param {string} role
   */
  watch(role) {
    hold(`${this.#path}/roles/${encodeURIComponent(role)}/watch`);
  }

  /**
   * @param {string} [run]
   * @returns {Feed<Status>}
   */
  status(run) {
    return !run || run === this.latest.data?.run ? this.latest : feed(this.#run({ run }));
  }

  /** @returns {Feed<Summary[]>} */
  runs() {
    return feed(`${this.#path}/runs`, { version: `${this.latest.data?.run} ${this.latest.data?.state}` });
  }

  /**
   * @param {Status} status
   * @returns {Feed<Digest>}
   */
  digest(status) {
    return feed(`${this.#run(status)}/digest`, { version: status.seq, rest: 1000, every: () => (status.url ? liveEveryMs : Infinity) });
  }

  /**
   * @param {Status} status
   * @returns {Feed<Report>}
   */
  report(status) {
    return feed(`${this.#run(status)}/report`, { version: status.seq, rest: 1000 });
  }

  /**
   * @param {Status} status
   * @param {string} role Or "" for the whole run.
   * @param {number} before With 0 it follows the run.
   * @returns {Feed<Transcript>}
   */
  transcript(status, role, before) {
    return feed(this.#page(status, role, before), { version: before || status.seq, rest: 400, merge: append });
  }

  /**
   * Adds the page that precedes a transcript to it.
   * @param {Status} status
   * @param {string} role
   * @param {Feed<Transcript>} transcript
   */
  async extend(status, role, transcript) {
    const before = transcript.data?.before;
    if (!before) return;
    /** @type {Transcript} */
    const page = await get(this.#page(status, role, before));
    if (transcript.data?.before !== before) return;
    transcript.data = { ...transcript.data, before: page.before, events: [...page.events, ...transcript.data.events] };
  }

  /**
   * @param {Status} shown What the person saw, which may be old.
   * @param {string} request
   * @param {Decision} decision
   */
  decide(shown, request, decision) {
    return this.#tell(`/requests/${encodeURIComponent(request)}`, { ...decision, run: shown.run });
  }

  /**
   * @param {string} to
   * @param {string} text
   */
  send(to, text) {
    return this.#tell("/messages", { to, text });
  }

  /** @param {"hold" | "release" | "stop"} order */
  control(order) {
    return this.#tell("/control", { order });
  }

  /**
   * @param {string} path
   * @param {unknown} body
   */
  #tell(path, body) {
    return post(this.#path + path, body).finally(() => this.latest.expire());
  }

  /** @param {{run: string}} status */
  #run({ run }) {
    return `${this.#path}/runs/${encodeURIComponent(run)}`;
  }

  /**
   * @param {Status} status
   * @param {string} role
   * @param {number} before
   */
  #page(status, role, before) {
    return `${this.#run(status)}/transcript?role=${encodeURIComponent(role)}&before=${before}&limit=${pageLength}`;
  }
}

/**
 * Joins the newest page to what was read before, unless there is a gap between them.
 * @param {Transcript} old
 * @param {Transcript} fresh
 * @returns {Transcript}
 */
function append(old, fresh) {
  if (fresh.before > old.seq + 1) return fresh;
  const all = [...old.events, ...fresh.events.filter((event) => event.seq > old.seq)];
  const events = all.slice(-Math.max(mostFollowed, old.events.length));
  return { events, seq: fresh.seq, before: events.length < all.length ? events[0].seq : old.before };
}
