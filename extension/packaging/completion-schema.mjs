// VS Code reports whatever breaks a schema, and the language server already reports the same mistakes in better words.
// So the editor gets a schema that completes and describes keys, and that nothing can break.

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

export function completionSchema(schema) {
  const { title, description, allowComments, allowTrailingCommas, properties, items, anyOf } = schema;
  const values = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  return {
    title,
    description,
    allowComments,
    allowTrailingCommas,
    examples: values ?? { boolean: [true, false], object: [{}], array: [[]] }[schema.type],
    properties: properties && mapValues(properties, completionSchema),
    items: items && completionSchema(items),
    anyOf: anyOf?.map(completionSchema),
  };
}
