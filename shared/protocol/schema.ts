// Protobuf (proto2) schemas written as TypeScript values, so that one definition gives the codec, the
// static types, and a description that the interop tests compare with Hadoop's own descriptors.
import protobuf, { type Reader, type Writer } from 'protobufjs/minimal.js';
import { type ValueType, WireType } from './scalars.ts';

export * from './scalars.ts';

type Label = 'required' | 'optional' | 'defaulted' | 'repeated';

export interface Field<L extends Label = Label, Out = unknown, In = never> {
  readonly label: L;
  readonly number: number;
  readonly type: ValueType<Out, In>;
  readonly defaultValue?: Out;
  readonly packed?: boolean;
}

export function required<Out, In>(number: number, type: ValueType<Out, In>): Field<'required', Out, In> {
  return { label: 'required', number, type };
}

export function optional<Out, In>(number: number, type: ValueType<Out, In>): Field<'optional', Out, In> {
  return { label: 'optional', number, type };
}

/** An optional field that reads as `defaultValue` when it is absent. */
export function defaulted<Out, In>(
  number: number,
  type: ValueType<Out, In>,
  defaultValue: NoInfer<Out>,
): Field<'defaulted', Out, In> {
  return { label: 'defaulted', number, type, defaultValue };
}

export function repeated<Out, In>(number: number, type: ValueType<Out, In>): Field<'repeated', Out, In> {
  return { label: 'repeated', number, type };
}

export function packed<Out, In>(number: number, type: ValueType<Out, In>): Field<'repeated', Out, In> {
  return { label: 'repeated', number, type, packed: true };
}

type Fields = Readonly<Record<string, Field>>;
type Labelled<F extends Fields, L extends Label> = {
  [K in keyof F]: F[K]['label'] extends L ? K : never;
}[keyof F];
type Flatten<T> = { readonly [K in keyof T]: T[K] } & {};

type DecodedFields<F extends Fields> = Flatten<
  { [K in Labelled<F, 'required' | 'defaulted'>]: Decoded<F[K]['type']> } & {
    [K in Labelled<F, 'optional'>]?: Decoded<F[K]['type']>;
  } & { [K in Labelled<F, 'repeated'>]: Decoded<F[K]['type']>[] }
>;

type EncodableFields<F extends Fields> = Flatten<
  { [K in Labelled<F, 'required'>]: Encodable<F[K]['type']> } & {
    [K in Labelled<F, 'optional' | 'defaulted'>]?: Encodable<F[K]['type']>;
  } & { [K in Labelled<F, 'repeated'>]?: readonly Encodable<F[K]['type']>[] }
>;

/** What reading gives: defaults are filled in, and absent lists are empty. */
export type Decoded<T> = T extends { read(reader: Reader): infer Out } ? Out : never;
/** What writing takes: only required fields must be present. Every `Decoded` value is one. */
export type Encodable<T> = T extends { write(writer: Writer, value: infer In): void } ? In : never;

type NamedField = Field<Label, unknown, unknown> & { readonly name: string };

export class Message<Out = unknown, In = never> implements ValueType<Out, In> {
  readonly wireType = WireType.delimited;
  readonly fields: readonly NamedField[];
  readonly #byNumber: NamedField[] = [];

  constructor(
    readonly typeName: string,
    fields: Fields,
  ) {
    this.fields = Object.entries(fields).map(([name, { label, number, type, defaultValue, packed }]) => {
      return { name, label, number, type: type as ValueType<unknown>, defaultValue, packed };
    });
    for (const field of this.fields) this.#byNumber[field.number] = field;
  }

  encode(value: In): Buffer {
    const writer = newWriter();
    this.#writeFields(writer, value);
    return finish(writer);
  }

  /** With its length in front, as a varint. */
  encodeDelimited(value: In): Buffer {
    const writer = newWriter();
    this.write(writer, value);
    return finish(writer);
  }

  decode(bytes: Buffer): Out {
    return this.#readFields(newReader(bytes), bytes.length);
  }

  /** Reads a delimited message. */
  read(reader: Reader): Out {
    const length = reader.uint32();
    return this.#readFields(reader, reader.pos + length);
  }

  /** Writes a delimited message. */
  write(writer: Writer, value: In): void {
    this.#writeFields(writer.fork(), value);
    writer.ldelim();
  }

  #writeFields(writer: Writer, message: In): void {
    for (const field of this.fields) {
      const value = (message as Record<string, unknown>)[field.name];
      if (value === undefined) {
        if (field.label === 'required') throw this.#missing(field);
      } else if (field.label === 'repeated') {
        writeList(writer, field, value as unknown[]);
      } else {
        writeValue(writer, field, value);
      }
    }
  }

  #readFields(reader: Reader, end: number): Out {
    const message: Record<string, unknown> = {};
    for (const field of this.fields) {
      if (field.label === 'repeated') message[field.name] = [];
      else if (field.label === 'defaulted') message[field.name] = field.defaultValue;
    }
    while (reader.pos < end) {
      const tag = reader.uint32();
      const field = this.#byNumber[tag >>> 3];
      const wireType = tag & 7;
      if (field?.label === 'repeated')
        readListItems(reader, field, wireType, message[field.name] as unknown[]);
      else if (field?.type.wireType === wireType) message[field.name] = field.type.read(reader);
      else reader.skipType(wireType);
    }
    if (reader.pos > end) throw new Error(`${this.typeName} runs past its length`);
    for (const field of this.fields) {
      if (field.label === 'required' && message[field.name] === undefined) throw this.#missing(field);
    }
    return message as Out;
  }

  #missing(field: NamedField): Error {
    return new Error(`${this.typeName} lacks its required field ${field.name}`);
  }
}

function writeValue(writer: Writer, { number, type }: NamedField, value: unknown): void {
  type.write(writer.uint32((number << 3) | type.wireType), value);
}

function writeList(writer: Writer, field: NamedField, items: readonly unknown[]): void {
  if (!field.packed) {
    for (const item of items) writeValue(writer, field, item);
  } else if (items.length > 0) {
    writer.uint32((field.number << 3) | WireType.delimited).fork();
    for (const item of items) field.type.write(writer, item);
    writer.ldelim();
  }
}

/** A reader must accept a list of numbers packed or not, whatever the schema says. */
function readListItems(reader: Reader, { type }: NamedField, wireType: number, items: unknown[]): void {
  if (wireType === type.wireType) {
    items.push(type.read(reader));
  } else if (wireType === WireType.delimited) {
    const length = reader.uint32();
    const end = reader.pos + length;
    while (reader.pos < end) items.push(type.read(reader));
  } else {
    reader.skipType(wireType);
  }
}

/** `typeName` is Hadoop's full name for the message, or starts with `minidoop.` for one of our own. */
export function message<F extends Fields>(
  typeName: string,
  fields: F,
): Message<DecodedFields<F>, EncodableFields<F>> {
  return new Message(typeName, fields);
}

/** For a message that contains itself. Its types must then be written out. */
export function recursive<Out, In>(typeName: string, get: () => Message<Out, In>): ValueType<Out, In> {
  return {
    typeName,
    wireType: WireType.delimited,
    read: (reader) => get().read(reader),
    write: (writer, value) => get().write(writer, value),
  };
}

export interface Enumeration<Name extends string> extends ValueType<Name> {
  readonly values: Readonly<Record<Name, number>>;
}

/** Values are their names in TypeScript. List them all: reading an unlisted one is an error. */
export function enumeration<Name extends string>(
  typeName: string,
  values: Record<Name, number>,
): Enumeration<Name> {
  const names = new Map(Object.entries<number>(values).map(([name, number]) => [number, name as Name]));
  return {
    typeName,
    values,
    wireType: WireType.varint,
    write: (writer, name) => writer.int32(values[name]),
    read(reader) {
      const number = reader.int32();
      const name = names.get(number);
      if (name === undefined) throw new Error(`${typeName} has no value ${number}`);
      return name;
    },
  };
}

export function newReader(bytes: Buffer): Reader {
  return new protobuf.BufferReader(bytes);
}

export function newWriter(): Writer {
  return new protobuf.BufferWriter();
}

export function finish(writer: Writer): Buffer {
  return writer.finish() as Buffer;
}
