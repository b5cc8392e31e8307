// Writes each message its own reader and writer, as JavaScript text. One loop over a table of fields would
// be shorter, but V8 cannot optimize a line that meets every kind of message. Only schemas go into the text.
import type { Reader, Writer } from 'protobufjs/minimal.js';
import { type ValueType, WireType } from './scalars.ts';

export type Label = 'required' | 'optional' | 'defaulted' | 'repeated';

export interface Field<L extends Label = Label, Out = unknown, In = never> {
  readonly label: L;
  readonly number: number;
  readonly type: ValueType<Out, In>;
  readonly defaultValue?: Out;
  readonly packed?: boolean;
}

export type NamedField = Field & { readonly name: string };
type Schema = Readonly<{ typeName: string; fields: readonly NamedField[] }>;

export type FieldsReader<Out> = (reader: Reader, end: number) => Out;
export type FieldsWriter<In> = (writer: Writer, message: In) => void;

export function compileReader<Out>(schema: Schema): FieldsReader<Out> {
  const { fields } = schema;
  return compile(
    schema,
    `function readFields(reader, end) {
      const message = { ${fields.map(initialEntry).join('')} };
      while (reader.pos < end) {
        const tag = reader.uint32();
        switch (tag) {
          ${fields.map(readingCases).join('\n')}
          default: reader.skipType(tag & 7);
        }
      }
      if (reader.pos > end) throw new Error(typeName + ' runs past its length');
      ${fields.map(presenceCheck).join('\n')}
      return message;
    }`,
  );
}

export function compileWriter<In>(schema: Schema): FieldsWriter<In> {
  const steps = schema.fields.map(
    (field) => `${presenceCheck(field)} if (${slotOf(field)} !== undefined) { ${writing(field)} }`,
  );
  return compile(schema, `function writeFields(writer, message) { ${steps.join('\n')} }`);
}

/** The text may use `typeName`, and for the field numbered N, `typeN` and `defaultN`. */
function compile<F>({ typeName, fields }: Schema, functionText: string): F {
  const names = fields.flatMap(({ number }) => [`type${number}`, `default${number}`]);
  const values = fields.flatMap(({ type, defaultValue }) => [type, defaultValue]);
  return new Function('typeName', ...names, `return (${functionText});`)(typeName, ...values);
}

function initialEntry({ label, name, number }: NamedField): string {
  if (label === 'repeated') return `${JSON.stringify(name)}: [],`;
  return label === 'defaulted' ? `${JSON.stringify(name)}: default${number},` : '';
}

function readingCases(field: NamedField): string {
  const value = `type${field.number}.read(reader)`;
  if (field.label !== 'repeated') return `case ${tagOf(field)}: ${slotOf(field)} = ${value}; break;`;
  const addItem = `${slotOf(field)}.push(${value});`;
  const oneItem = `case ${tagOf(field)}: ${addItem} break;`;
  if (field.type.wireType === WireType.delimited) return oneItem;
  // A reader must accept a list of numbers packed or not, whatever the schema says.
  return `${oneItem}
    case ${tagOf(field, WireType.delimited)}:
      for (const listEnd = reader.uint32() + reader.pos; reader.pos < listEnd; ) ${addItem}
      break;`;
}

function writing(field: NamedField): string {
  const slot = slotOf(field);
  const write = `type${field.number}.write`;
  const tagged = `writer.uint32(${tagOf(field)})`;
  if (field.label !== 'repeated') return `${write}(${tagged}, ${slot});`;
  if (!field.packed) return `for (const item of ${slot}) ${write}(${tagged}, item);`;
  return `if (${slot}.length > 0) {
    writer.uint32(${tagOf(field, WireType.delimited)}).fork();
    for (const item of ${slot}) ${write}(writer, item);
    writer.ldelim();
  }`;
}

function presenceCheck(field: NamedField): string {
  if (field.label !== 'required') return '';
  const complaint = JSON.stringify(` lacks its required field ${field.name}`);
  return `if (${slotOf(field)} === undefined) throw new Error(typeName + ${complaint});`;
}

function slotOf({ name }: NamedField): string {
  return `message[${JSON.stringify(name)}]`;
}

function tagOf({ number, type }: NamedField, wireType = type.wireType): number {
  return number * 8 + wireType;
}
