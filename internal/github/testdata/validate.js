// Checks the requests on stdin against GitHub's published schema, and prints each fault.
const fs = require("fs");
const path = require("path");
const gql = require("graphql");

const published = path.join(process.argv[2], "schema.json");
const schema = gql.buildClientSchema(require(published), { assumeValid: true });
const rules = [...gql.specifiedRules, gql.NoDeprecatedCustomRule];

for (const { query, variables } of JSON.parse(fs.readFileSync(0, "utf8"))) {
  const document = gql.parse(query);
  const values = gql.getVariableValues(schema, document.definitions[0].variableDefinitions ?? [], variables ?? {});
  for (const fault of [...gql.validate(schema, document, rules), ...(values.errors ?? [])]) console.log(fault.message);
}
