// Compares our schemas with what java/Schemas.java reads from Hadoop's jars.
import type { Protocol } from '../../../shared/protocol/protocol.ts';
import { type Enumeration, Message } from '../../../shared/protocol/schema.ts';
import { installHadoop } from './installation.ts';
import { startJava } from './jvm.ts';

type HadoopField = Readonly<{
  name: string;
  number: number;
  type: string;
  label: 'required' | 'optional' | 'repeated';
  packed: boolean;
  defaultValue?: string | number | boolean;
  declaresDefault: boolean;
}>;

type HadoopSchemas = Readonly<{
  messages: Record<string, HadoopField[]>;
  enums: Record<string, Record<string, number>>;
  protocols: Record<string, Record<string, { request: string; response: string }>>;
}>;

type Definition = Message | Enumeration<string> | Protocol;
type OurField = Message['fields'][number];

export async function loadHadoopSchemas(): Promise<HadoopSchemas> {
  const { jarDir } = await installHadoop();
  const program = await startJava('Schemas', [jarDir]);
  return JSON.parse((await program.success()).stdout);
}

/** The definitions among `values`, and all that they refer to, except for minidoop's own. */
export function collectSchemas(values: readonly unknown[]): { name: string; definition: Definition }[] {
  const found = new Set(values.filter(isDefinition));
  for (const definition of found) {
    for (const part of partsOf(definition).filter(isDefinition)) found.add(part);
  }
  return [...found]
    .map((definition) => ({
      name: 'methods' in definition ? definition.name : definition.typeName,
      definition,
    }))
    .filter(({ name }) => !name.startsWith('minidoop.'));
}

function isDefinition(value: unknown): value is Definition {
  if (typeof value !== 'object' || value === null) return false;
  return (
    value instanceof Message ||
    ('typeName' in value && 'values' in value) ||
    ('name' in value && 'methods' in value)
  );
}

function partsOf(definition: Definition): unknown[] {
  if ('fields' in definition) return definition.fields.map(({ type }) => type);
  if ('values' in definition) return [];
  return Object.values(definition.methods).flatMap(({ request, response }) => [request, response]);
}

/** One line for each way in which `ours` departs from Hadoop. */
export function differences(ours: Definition, hadoop: HadoopSchemas): string[] {
  if ('fields' in ours) return [...messageDifferences(ours, hadoop)];
  if ('values' in ours) return [...enumDifferences(ours, hadoop)];
  return [...protocolDifferences(ours, hadoop)];
}

function* messageDifferences({ typeName, fields }: Message, hadoop: HadoopSchemas): Generator<string> {
  const theirFields = hadoop.messages[typeName];
  if (!theirFields) return yield 'Hadoop has no such message';

  const numbers = new Set<number>();
  for (const field of fields) {
    if (numbers.has(field.number)) yield `number ${field.number} is used twice`;
    numbers.add(field.number);
    const theirs = theirFields.find(({ number }) => number === field.number);
    if (theirs) yield* fieldDifferences(field, theirs, hadoop);
    else yield `${field.name}: Hadoop has no field ${field.number}`;
    // Names are ours to choose, but one that Hadoop gives to another field points to a slip in the numbers.
    const namesake = theirFields.find(({ name }) => plain(name) === plain(field.name));
    if (namesake && namesake !== theirs && namesake.type === field.type.typeName) {
      yield `${field.name}: Hadoop gives that name to field ${namesake.number}`;
    }
  }
  for (const { name, number, label } of theirFields) {
    if (label === 'required' && !numbers.has(number)) yield `the required field ${name} is left out`;
  }
}

function* fieldDifferences(ours: OurField, theirs: HadoopField, hadoop: HadoopSchemas): Generator<string> {
  const label = ours.label === 'defaulted' ? 'optional' : ours.label;
  yield* compare(`${ours.name}: type`, ours.type.typeName, theirs.type);
  yield* compare(`${ours.name}: label`, label, theirs.label);
  yield* compare(`${ours.name}: packed`, ours.packed ?? false, theirs.packed);

  // Reading an absent field as undefined loses nothing where Hadoop reads it as zero, false or empty.
  const needsDefault = label === 'optional' && theirs.declaresDefault && Boolean(theirs.defaultValue);
  if (ours.label !== 'defaulted' && !needsDefault) return;
  if (isDefinition(ours.type) && 'values' in ours.type) {
    const theirNumber = hadoop.enums[theirs.type]?.[String(theirs.defaultValue)];
    yield* compare(`${ours.name}: default`, ours.type.values[String(ours.defaultValue)], theirNumber);
  } else {
    yield* compare(`${ours.name}: default`, String(ours.defaultValue), String(theirs.defaultValue));
  }
}

/** Our names may drop a prefix: `CRC32` stands for `CHECKSUM_CRC32`. */
function* enumDifferences(
  { typeName, values }: Enumeration<string>,
  hadoop: HadoopSchemas,
): Generator<string> {
  const theirValues = hadoop.enums[typeName];
  if (!theirValues) return yield 'Hadoop has no such enum';

  const theirNames = new Map(Object.entries(theirValues).map(([name, number]) => [number, name]));
  for (const [name, number] of Object.entries(values)) {
    const theirName = theirNames.get(number);
    if (!theirName) yield `${name}: Hadoop has no value ${number}`;
    else if (!plain(theirName).endsWith(plain(name)))
      yield `${name} is ${number}, which Hadoop calls ${theirName}`;
    theirNames.delete(number);
  }
  for (const name of theirNames.values()) yield `${name} is left out`;
}

function* protocolDifferences(ours: Protocol, hadoop: HadoopSchemas): Generator<string> {
  const theirMethods = hadoop.protocols[ours.name];
  if (!theirMethods) return yield 'Hadoop has no such protocol';

  for (const [name, { request, response }] of Object.entries(ours.methods)) {
    const theirs = theirMethods[name];
    if (!theirs) {
      yield `Hadoop has no method ${name}`;
    } else {
      yield* compare(`${name}: request`, request.typeName, theirs.request);
      yield* compare(`${name}: response`, response.typeName, theirs.response);
    }
  }
}

function* compare(what: string, ours: unknown, theirs: unknown): Generator<string> {
  if (ours !== theirs) yield `${what} is ${ours}, but ${theirs} in Hadoop`;
}

function plain(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}
