// Writes permissions.schema.json from the zod schema. A test fails while the two differ.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import * as z from "zod/mini";
import { permissionsSchema } from "../src/config/schema.ts";

/** Every key of the file is optional, which zod's view of the output does not show. */
const override = ({ jsonSchema }) => {
  jsonSchema.required = jsonSchema.required?.filter((key) => jsonSchema.properties[key].default === undefined);
};

export const jsonSchema = () => ({
  title: "Gatehouse permissions.json",
  ...JSON.parse(JSON.stringify(z.toJSONSchema(permissionsSchema, { override }))),
});

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(new URL("../permissions.schema.json", import.meta.url), `${JSON.stringify(jsonSchema(), null, 2)}\n`);
}
