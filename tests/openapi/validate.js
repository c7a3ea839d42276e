// Checks what the fake GitHub recorded against GitHub's published OpenAPI descriptions: each
// request that it received, each answer that it gave and each webhook that it sent.
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { createReadStream, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

/**
 * @typedef {{method: string, target: string, request: string, status: number, type: string,
 *   response: string, injected: boolean}} Call
 * @typedef {{event: string, payload: {action?: string}}} Webhook
 * @typedef {Record<string, any>} Node A part of a description.
 */

// Any operation can give these, though few list them.
const GENERAL_STATUSES = new Set([301, 307, 401, 403, 404, 422]);

/**
 * OpenAPI 3.0's `nullable` is not JSON Schema.
 * @param {string} _key
 * @param {any} value
 */
function spellOutNullable(_key, value) {
  if (value?.nullable !== true) return value;
  delete value.nullable;
  return { anyOf: [value, { type: "null" }] };
}

class Description {
  /**
   * @param {string} name A package of @octokit.
   * @param {Ajv} ajv
   */
  constructor(name, ajv) {
    const file = new URL(`node_modules/@octokit/${name}/generated/api.github.com.json`, import.meta.url);
    /** @type {Node} */
    this.root = JSON.parse(readFileSync(file, "utf8"), spellOutNullable);
    /** @type {Map<Node, import("ajv").ValidateFunction>} */
    this.compiled = new Map();
    this.ajv = ajv;
    formats.default(ajv);
    for (const [key, schema] of Object.entries(this.root.components.schemas)) {
      ajv.addSchema(schema, `schema:${key}`);
    }
    this.pointRefsAtSchemas(this.root);
  }

  /** @param {Node} node */
  pointRefsAtSchemas(node) {
    if (typeof node.$ref === "string") node.$ref = node.$ref.replace("#/components/schemas/", "schema:");
    for (const child of Object.values(node)) {
      if (child && typeof child === "object") this.pointRefsAtSchemas(child);
    }
  }

  /**
   * @param {Node} node A parameter or response, or a reference to one.
   * @returns {Node}
   */
  follow(node) {
    if (!node.$ref) return node;
    const [, , kind, name] = node.$ref.split("/");
    return this.root.components[kind][name];
  }

  /**
   * @param {string} what
   * @param {Node} schema
   * @param {unknown} value
   * @returns {string[]} The problems.
   */
  check(what, schema, value) {
    const validate = this.compiled.get(schema) ?? this.ajv.compile(schema);
    this.compiled.set(schema, validate);
    return validate(value) ? [] : [this.ajv.errorsText(validate.errors, { dataVar: what })];
  }
}

/** @type {import("ajv").Options} */
const options = { strict: false, validateSchema: false, logger: false };
const rest = new Description("openapi", new Ajv(options));
// It says that an account is a user and an enterprise at once, which GitHub's own examples are not.
const [account] = rest.root.components.schemas.installation.properties.account.anyOf;
account.anyOf = account.allOf;
delete account.allOf;
const webhooks = new Description("openapi-webhooks", new Ajv2020(options));

// Most literal first, so that /commits/{sha}/pulls wins over /commits/{ref}.
const templates = Object.keys(rest.root.paths)
  .map((path) => ({
    path,
    pattern: new RegExp(`^${path.replace(/\{(path|ref|basehead|tree_sha)\}$/, ".*").replace(/\{.*?\}/g, "[^/]+")}$`),
    literals: path.replace(/\{.*?\}/g, "").length,
  }))
  .sort((one, other) => other.literals - one.literals);

/**
 * @param {Node} operation
 * @param {URLSearchParams} query
 */
function checkQuery(operation, query) {
  /** @type {Node[]} */
  const parameters = (operation.parameters ?? []).map((/** @type {Node} */ node) => rest.follow(node));
  return [...query].flatMap(([name, text]) => {
    const schema = parameters.find((parameter) => parameter.in === "query" && parameter.name === name)?.schema;
    if (!schema) return [`unknown parameter ${name}`];
    return rest.check(name, schema, schema.type === "integer" ? Number(text) : text);
  });
}

/**
 * @param {Node} operation
 * @param {string} text
 */
function checkRequestBody(operation, text) {
  if (text === "") return operation.requestBody?.required ? ["the request has no body"] : [];
  const body = JSON.parse(text);
  const schema = operation.requestBody?.content["application/json"].schema ?? {};
  // The schemas allow any extra field, which would let a misspelt one pass.
  const known = schema.properties ?? schema.anyOf?.[0].properties ?? {};
  const unknown = Object.keys(body).filter((name) => !(name in known));
  return [...unknown.map((name) => `unknown field ${name}`), ...rest.check("request", schema, body)];
}

/**
 * @param {Node} operation
 * @param {Call} call
 */
function checkResponse(operation, call) {
  const listed = operation.responses[call.status];
  if (!listed && !GENERAL_STATUSES.has(call.status)) return [`unlisted status ${call.status}`];
  if (!call.type.startsWith("application/json")) return [];
  const schema = listed && rest.follow(listed).content?.["application/json"]?.schema;
  return rest.check("response", schema ?? rest.root.components.schemas["basic-error"], JSON.parse(call.response));
}

/**
 * @param {Call} call
 * @returns {[string, string[]]} Its kind and its problems.
 */
function checkCall(call) {
  const [given, query] = call.target.split("?");
  // Where renamed repositories redirect to is not described.
  const path = given.replace(/^\/repositories\/\d+/, "/repos/owner/name");
  const method = call.method.toLowerCase();
  const template = templates.find((known) => rest.root.paths[known.path][method] && known.pattern.test(path));
  if (!template) return [`${call.method} ${path}`, ["no such operation"]];
  const operation = rest.root.paths[template.path][method];
  return [
    `${call.method} ${template.path}`,
    [
      ...checkQuery(operation, new URLSearchParams(query)),
      ...checkRequestBody(operation, call.request),
      ...(call.injected ? [] : checkResponse(operation, call)),
    ],
  ];
}

/**
 * @param {Webhook} webhook
 * @returns {[string, string[]]} Its kind and its problems.
 */
function checkWebhook({ event, payload }) {
  const name = [event, payload.action].filter(Boolean).join("-").replaceAll("_", "-");
  const schema = webhooks.root.webhooks[name]?.post.requestBody.content["application/json"].schema;
  return [`webhook ${name}`, schema ? webhooks.check("payload", schema, payload) : ["no such event"]];
}

const folder = process.argv[2];
const kinds = new Set();
const problems = new Set();
let count = 0;
for (const file of readdirSync(folder)) {
  for await (const line of createInterface(createReadStream(join(folder, file)))) {
    const entry = JSON.parse(line);
    const [kind, found] = "event" in entry ? checkWebhook(entry) : checkCall(entry);
    count += 1;
    kinds.add(kind);
    for (const problem of found) problems.add(`${kind}: ${problem}`);
  }
}
if (count === 0) problems.add(`${folder} holds no traffic`);
for (const problem of problems) console.error(problem);
console.log(`Checked ${count} exchanges and webhooks of ${kinds.size} kinds: ${problems.size} problems.`);
process.exitCode = problems.size === 0 ? 0 : 1;
