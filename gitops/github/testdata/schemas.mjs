// Checks the fake's request log, given on standard input, against GitHub's OpenAPI and GraphQL schemas.
// The fake's replies hold only some of GitHub's fields, so a reply may lack a field but may not invent one.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';

const modules = resolve(process.argv[2], 'node_modules');
const require = createRequire(modules + '/');
const Ajv = require('ajv');
const { buildClientSchema, graphqlSync } = require('graphql');
const readJSON = (file) => JSON.parse(readFileSync(file, 'utf8'));
const api = readJSON(modules + '/@octokit/openapi/generated/api.github.com.json');
const graph = buildClientSchema(readJSON(modules + '/@octokit/graphql-schema/schema.json'));
const ajv = new Ajv({ strict: false, validateFormats: false });

const follow = (node) => (node?.$ref ? follow(node.$ref.split('/').slice(1).reduce((at, key) => at[key], api)) : node);
const branches = (schema) => [...(schema.allOf ?? []), ...(schema.oneOf ?? []), ...(schema.anyOf ?? [])].map(follow);

// fit turns the part of an OpenAPI schema that a value touches into JSON Schema.
function fit(node, value, whole) {
  const schema = follow(node);
  if (value === null && schema.nullable) return {};
  const fitted = { type: schema.type, enum: schema.enum, required: whole ? schema.required : undefined };
  const each = (list) => list?.map((branch) => fit(branch, value, whole));
  Object.assign(fitted, { allOf: each(schema.allOf), anyOf: each(schema.oneOf ?? schema.anyOf) });
  if (Array.isArray(value)) {
    if (schema.items && value.length) fitted.items = value.map((item) => fit(schema.items, item, whole));
  } else if (value && typeof value === 'object') {
    const known = Object.keys(value).filter((key) => schema.properties?.[key]);
    fitted.properties = Object.fromEntries(known.map((key) => [key, fit(schema.properties[key], value[key], whole)]));
  }
  return fitted;
}

function assertKnown(nodes, value, path) {
  const flatten = (schema) => [schema, ...branches(schema).flatMap(flatten)];
  const schemas = nodes.filter(Boolean).map(follow).flatMap(flatten);
  if (Array.isArray(value)) {
    value.forEach((item) => assertKnown(schemas.map((schema) => schema.items), item, path));
  } else if (value && typeof value === 'object') {
    for (const [key, member] of Object.entries(value)) {
      const found = schemas.map((schema) => schema.properties?.[key]).filter(Boolean);
      if (!found.length) throw new Error(`${path}.${key} is not in the schema`);
      assertKnown(found, member, `${path}.${key}`);
    }
  }
}

function assertFits(schema, value, name, whole) {
  // One item of each shape is enough.
  if (Array.isArray(value) && value.length > 10) value = [...value.slice(0, 5), ...value.slice(-5)];
  assertKnown([schema], value, name);
  if (!ajv.validate(JSON.parse(JSON.stringify(fit(schema, value, whole))), value)) throw new Error(`${name}: ${ajv.errorsText()}`);
}

function checkREST({ Method, Path, Query, Body, Status, Reply }) {
  const pattern = (template) => new RegExp('^' + template.replace(/ref\/\{ref\}$/, 'ref/.+').replace(/\{[^}]+\}/g, '[^/]+') + '$');
  const template = Object.keys(api.paths).find((path) => pattern(path).test(Path) && api.paths[path][Method.toLowerCase()]);
  if (!template) throw new Error('no such operation');
  const operation = api.paths[template][Method.toLowerCase()];
  for (const [name, text] of new URLSearchParams(Query)) {
    const parameter = operation.parameters.map(follow).find((p) => p.in === 'query' && p.name === name);
    if (!parameter) throw new Error(`no parameter ${name}`);
    assertFits(parameter.schema, parameter.schema.type === 'integer' ? Number(text) : text, name, true);
  }
  if (Body) assertFits(follow(operation.requestBody).content['application/json'].schema, JSON.parse(Body), 'request', true);
  // The description leaves out many of the errors that GitHub gives.
  if (Status >= 200 && Status < 300) {
    if (!operation.responses[Status]) throw new Error(`no status ${Status}`);
    assertFits(follow(operation.responses[Status]).content['application/json'].schema, JSON.parse(Reply), 'reply', false);
  }
  return `${Method} ${template}`;
}

// checkGraphQL runs the query over the fake's own reply, which then has to come out unchanged.
function checkGraphQL({ Body, Reply }) {
  const { query, variables } = JSON.parse(Body);
  const { data } = JSON.parse(Reply);
  const result = graphqlSync({ schema: graph, source: query, variableValues: variables, rootValue: data });
  if (result.errors) throw result.errors[0];
  if (data && !isDeepStrictEqual(JSON.parse(JSON.stringify(result.data)), data)) throw new Error('the reply does not fit the query');
  return query.split('(')[0];
}

const requests = readJSON(0);
const operations = new Set();
for (const request of requests) {
  try {
    operations.add(request.Path === '/api/graphql' ? checkGraphQL(request) : checkREST(request));
  } catch (error) {
    console.log(`MISMATCH ${request.Method} ${request.Path}: ${error.message}`);
    process.exitCode = 1;
  }
}
console.log(`${requests.length} requests, ${operations.size} operations:\n${[...operations].sort().join('\n')}`);
